#include "records/staleness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "trial/settings_json.hpp"

namespace autotune {

std::vector<std::string> changes_since(const Record& record, const std::string& definition,
                                       const Fingerprint& now) {
  std::vector<std::string> changes;
  if (record.definition != definition) {
    OrderedJson before = OrderedJson::parse(record.definition);
    OrderedJson after = OrderedJson::parse(definition);
    std::set<std::string> keys;
    for (const OrderedJson* document : {&before, &after}) {
      for (const auto& field : document->items()) keys.insert(field.key());
    }
    std::erase_if(keys, [&](const std::string& key) { return before[key] == after[key]; });
    changes.push_back(fmt::format("the space changed ({})", fmt::join(keys, ", ")));
  }
  const Fingerprint& then = record.fingerprint;
  const std::vector<std::string> edited = edited_files(then.files, now.files);
  for (const std::string& name : edited) changes.push_back(name + " changed");
  for (const auto& [name, hash] : files_without_twin(then.files, now.files)) {
    if (std::ranges::count(edited, name) == 0) changes.push_back(name + " is gone");
  }
  for (const auto& [name, hash] : files_without_twin(now.files, then.files)) {
    if (!then.files.contains(name)) changes.push_back(name + " is new");
  }
  if (now.build_options != then.build_options) {
    changes.push_back(fmt::format("the build's options changed from '{}' to '{}'",
                                  fmt::join(then.build_options, " "), fmt::join(now.build_options, " ")));
  }
  if (!now.compiler.empty() && now.compiler != then.compiler_name())
    changes.push_back(
        fmt::format("the finalists' compiler changed from {} to {}", then.compiler_name(), now.compiler));
  if (!now.toolkit.empty() && now.toolkit != then.toolkit)
    changes.push_back(fmt::format("the toolkit changed from {} to {}", then.toolkit, now.toolkit));
  if (!now.driver.empty() && now.driver != then.driver)
    changes.push_back(fmt::format("the driver changed from {} to {}", then.driver, now.driver));
  return changes;
}

Fingerprint rehash_files(const Record& record, const fs::path& space_file) {
  Fingerprint now{.build_options = record.fingerprint.build_options};
  for (const auto& [name, hash] : record.fingerprint.files) {
    const fs::path path = space_file.parent_path() / name;
    if (!fs::is_regular_file(path)) continue;
    // The record does not say which are data, in which line ends count.
    now.files[name] = hash_of_file(path) == hash ? hash : hash_of(read_text_file(path));
  }
  return now;
}

}  // namespace autotune
