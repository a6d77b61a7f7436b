#include "measure/fingerprint.hpp"

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

/// Folders do not count, since they differ between machines.
std::string hash_of_contents(const FileHashes& files) {
  std::multiset<std::string> parts;
  for (const auto& [path, hash] : files) parts.insert(hash + fs::path(path).filename().string());
  return hash_of_all({parts.begin(), parts.end()});
}

}  // namespace

SpaceInputs::SpaceInputs(const Space& space, const Inputs& common, InputHasher& hasher)
    : space_(space),
      hasher_(hasher),
      home_(real_path(space.file).parent_path()),
      system_hash_(hash_of_contents(common.system_files)) {
  for (const auto& [path, hash] : common.user_files) common_[name_of_file(path)] = hash;
  const auto add_data = [&](const DataFile& file) {
    common_[name_of_file(fs::canonical(file.path))] = hash_of_file(file.path);
  };
  for (const Argument& argument : space.arguments) {
    if (argument.fill.kind == Fill::Kind::file) add_data(argument.fill.file);
    if (argument.expected) add_data(*argument.expected);
  }
}

std::string SpaceInputs::name_of_file(const fs::path& path) const {
  const auto holds_it = [&](const fs::path& folder) {
    const fs::path real = fs::weakly_canonical(folder);
    return is_under(path, real) && !is_under(home_, real);
  };
  return std::ranges::any_of(space_.absolute_dirs, holds_it) ? path : path.lexically_relative(home_);
}

FileHashes SpaceInputs::all_files() const {
  FileHashes all = common_;
  for (const auto& [config, files] : extra_by_variant_) all.insert(files.begin(), files.end());
  return all;
}

void SpaceInputs::note_compiled(const Config& config, const Inputs& inputs) {
  const auto [entry, is_new] = extra_by_inputs_.try_emplace(inputs.hash);
  FileHashes& extra = entry->second;
  for (auto file = inputs.user_files.begin(); is_new && file != inputs.user_files.end(); ++file) {
    if (const std::string name = name_of_file(file->first); !common_.contains(name))
      extra[name] = file->second;
  }
  if (!extra.empty()) extra_by_variant_[space_.instantiation_of(config)].insert(extra.begin(), extra.end());
}

bool SpaceInputs::note_stored(const Config& config, const FileHashes& extra_files) {
  const auto is_unchanged = [&](const auto& file) {
    return hasher_.hash((home_ / file.first).lexically_normal()) == file.second;
  };
  if (!std::ranges::all_of(extra_files, is_unchanged)) return false;
  if (!extra_files.empty())
    extra_by_variant_[space_.instantiation_of(config)].insert(extra_files.begin(), extra_files.end());
  return true;
}

FileHashes SpaceInputs::extra_files_of(const Config& config) const {
  if (extra_by_variant_.empty()) return {};
  const auto found = extra_by_variant_.find(space_.instantiation_of(config));
  return found == extra_by_variant_.end() ? FileHashes() : found->second;
}

std::string study_key(const Space& space, const std::string& definition, const Config& default_config,
                      const Device& device, const Fingerprint& fingerprint, const std::string& toolchain) {
  nlohmann::json document = nlohmann::json::parse(definition);
  for (const char* key : {"parameters", "sizes", "default", "dispatch"}) document.erase(key);
  if (document.contains("measure") && document["measure"].erase("where") > 0 && document["measure"].empty())
    document.erase("measure");
  std::vector<std::string> parts{AUTOTUNE_VERSION,
                                 std::to_string(checks_revision),
                                 fingerprint.back_to_back ? "back to back" : "singly",
                                 document.dump(),
                                 to_text(space.describe(default_config)),
                                 toolchain,
                                 fingerprint.driver,
                                 device.name,
                                 hash_of_contents(fingerprint.files),
                                 hash_of_all(fingerprint.build_options)};
  for (const DeviceLimit& limit : device_limits) parts.push_back(std::to_string(device.*limit.member));
  return hash_of_all(parts);
}

}  // namespace autotune
