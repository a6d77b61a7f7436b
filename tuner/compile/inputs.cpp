#include "compile/inputs.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "space/code.hpp"

namespace autotune {

fs::path real_path(const fs::path& file) {
  return fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename();
}

void add_opened_files(OpenedFiles& files, const std::vector<fs::path>& paths,
                      const std::vector<fs::path>& system_folders) {
  for (const fs::path& path : paths) {
    const bool is_system =
        std::ranges::any_of(system_folders, [&](const fs::path& folder) { return is_under(path, folder); });
    (is_system ? files.system_files : files.user_files).push_back(path);
  }
}

InputHasher::Seen InputHasher::read(const std::string& path) try {
  std::error_code ignored;
  const fs::file_time_type modified = fs::last_write_time(path, ignored);
  const std::string text = read_text_file(path);
  return {hash_of(text), modified, text.starts_with(generated_notice)};
} catch (const InputError&) {
  return {};
}

InputHasher::Seen& InputHasher::look_at(const std::string& path) {
  const auto [entry, is_new] = seen_.try_emplace(path);
  if (is_new) entry->second = read(path);
  return entry->second;
}

void InputHasher::require_unchanged(const std::string& path, fs::file_time_type started) {
  const bool is_new = !seen_.contains(path);
  Seen& seen = look_at(path);
  if (seen.is_generated) return;
  std::error_code ignored;
  const fs::file_time_type modified = fs::last_write_time(path, ignored);
  const bool was_edited = is_new ? modified > started && modified <= fs::file_time_type::clock::now()
                                 : modified != seen.modified && read(path).hash != seen.hash;
  if (was_edited)
    throw InputError({path}, "was edited while variants were being compiled from it; run the command again");
  seen.modified = modified;
}

std::shared_ptr<const Inputs> InputHasher::inputs_of(const OpenedFiles& files, fs::file_time_type started) {
  for (const std::string& path : files.user_files) require_unchanged(path, started);
  std::shared_ptr<const Inputs>& known =
      by_list_[hash_of_all(files.user_files) + hash_of_all(files.system_files)];
  if (known) return known;
  Inputs inputs;
  const auto add = [&](const std::vector<std::string>& paths, FileHashes& hashes) {
    for (const std::string& path : paths) {
      if (const Seen& seen = look_at(path); !seen.is_generated) hashes[path] = seen.hash;
    }
  };
  add(files.user_files, inputs.user_files);
  add(files.system_files, inputs.system_files);
  inputs.hash = hash_of(encode(inputs));
  return known = std::make_shared<const Inputs>(std::move(inputs));
}

bool InputHasher::is_current(const Inputs& inputs) {
  const auto is_unchanged = [&](const auto& file) { return hash(file.first) == file.second; };
  return std::ranges::all_of(inputs.user_files, is_unchanged) &&
         std::ranges::all_of(inputs.system_files, is_unchanged);
}

}  // namespace autotune
