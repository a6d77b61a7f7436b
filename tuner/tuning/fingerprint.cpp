#include "tuning/fingerprint.hpp"

#include "base/hash.hpp"
#include "trial/settings_json.hpp"

namespace autotune {

Fingerprint fingerprint_of(const Space& space, const SourceFiles& sources, const Toolkit& toolkit,
                           const Hello& gpu) {
  const fs::path home = fs::canonical(fs::absolute(space.file).parent_path());
  const auto name_of_file = [&](const fs::path& path) { return path.lexically_relative(home).string(); };
  Fingerprint fingerprint{.toolkit = toolkit.version, .driver = gpu.driver};
  for (const auto& [path, hash] : sources.hashes()) fingerprint.files[name_of_file(path)] = hash;

  const auto add_data = [&](const DataFile& file) {
    fingerprint.files[name_of_file(fs::canonical(file.path))] = hash_of_file(file.path);
  };
  for (const Argument& argument : space.arguments) {
    if (argument.fill.kind == Fill::Kind::file) add_data(argument.fill.file);
    if (argument.expected) add_data(*argument.expected);
  }
  return fingerprint;
}

std::string study_key(const Space& space, const std::string& definition, const Config& default_config,
                      const Device& device, const Fingerprint& fingerprint) {
  nlohmann::json document = nlohmann::json::parse(definition);
  for (const char* key : {"parameters", "sizes", "default", "dispatch"}) document.erase(key);
  std::vector<std::string> parts{
      AUTOTUNE_VERSION,    document.dump(),    to_text(space.describe(default_config)),
      fingerprint.toolkit, fingerprint.driver, device.name};
  for (const DeviceLimit& limit : device_limits) parts.push_back(std::to_string(device.*limit.member));
  for (const auto& [name, hash] : fingerprint.files) parts.insert(parts.end(), {name, hash});
  return hash_of_all(parts);
}

}  // namespace autotune
