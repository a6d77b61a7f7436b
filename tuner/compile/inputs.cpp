#include "compile/inputs.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "compile/prelude.hpp"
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

std::vector<fs::path> paths_that_hide(const std::vector<std::string>& files, const fs::path& source,
                                      const std::vector<CompilerOption>& options) {
  std::vector<fs::path> folders{real_path(source).parent_path()};
  for (const fs::path& folder : folders_of_kind(options, CompilerOption::Kind::folder))
    folders.push_back(fs::weakly_canonical(folder));
  std::set<fs::path> paths;
  for (const fs::path file : files) {
    for (auto home = folders.begin() + 1; home != folders.end(); ++home) {
      if (!is_under(file, *home)) continue;
      for (auto earlier = folders.begin(); earlier != home; ++earlier)
        paths.insert(*earlier / file.lexically_relative(*home));
    }
  }
  for (const fs::path file : files) paths.erase(file);
  return {paths.begin(), paths.end()};
}

InputHasher::FileSnapshot InputHasher::read(const std::string& path) try {
  std::error_code ignored;
  const fs::file_time_type modified = fs::last_write_time(path, ignored);
  const std::string text = read_text_file(path);
  return {hash_of(text), modified, text.starts_with(generated_notice)};
} catch (const InputError&) {
  return {};
}

InputHasher::FileSnapshot& InputHasher::look_at(const std::string& path) {
  const auto [entry, is_new] = seen_.try_emplace(path);
  if (is_new) entry->second = read(path);
  return entry->second;
}

void InputHasher::require_unchanged(const std::string& path, fs::file_time_type started) {
  const bool is_new = !seen_.contains(path);
  FileSnapshot& seen = look_at(path);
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
      by_list_[hash_of_all(files.user_files) + hash_of_all(files.system_files) +
               hash_of_all(files.absent_files)];
  if (known) return known;
  Inputs inputs{.absent_files = files.absent_files};
  const auto add = [&](const std::vector<std::string>& paths, FileHashes& hashes) {
    for (const std::string& path : paths) {
      const FileSnapshot& seen = look_at(path);
      inputs.has_generated_headers |= seen.is_generated;
      if (!seen.is_generated) hashes[path] = seen.hash;
    }
  };
  add(files.user_files, inputs.user_files);
  add(files.system_files, inputs.system_files);
  inputs.hash = hash_of(encode(inputs));
  return known = std::make_shared<const Inputs>(std::move(inputs));
}

bool InputHasher::is_current(const Inputs& inputs) {
  const auto is_unchanged = [&](const auto& file) { return hash(file.first) == file.second; };
  std::error_code ignored;
  return std::ranges::none_of(inputs.absent_files,
                              [&](const std::string& path) { return fs::exists(path, ignored); }) &&
         std::ranges::all_of(inputs.user_files, is_unchanged) &&
         std::ranges::all_of(inputs.system_files, is_unchanged);
}

}  // namespace autotune
