#include "store/staleness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
  for (const auto& [name, hash] : then.files) {
    const auto present = now.files.find(name);
    if (present == now.files.end() || present->second != hash)
      changes.push_back(name + (present == now.files.end() ? " is gone or no longer used" : " changed"));
  }
  for (const auto& [name, hash] : now.files) {
    if (!then.files.contains(name)) changes.push_back(name + " is new");
  }
  if (!now.toolkit.empty() && now.toolkit != then.toolkit)
    changes.push_back(fmt::format("the toolkit changed from {} to {}", then.toolkit, now.toolkit));
  if (!now.driver.empty() && now.driver != then.driver)
    changes.push_back(fmt::format("the driver changed from {} to {}", then.driver, now.driver));
  return changes;
}

Fingerprint rehash_files(const Record& record, const fs::path& space_file) {
  Fingerprint now;
  for (const auto& [name, hash] : record.fingerprint.files) {
    const fs::path path = space_file.parent_path() / name;
    if (!fs::is_regular_file(path)) continue;
    // The record does not say which are data, in which line ends count.
    now.files[name] = hash_of_file(path) == hash ? hash : hash_of(read_text_file(path));
  }
  return now;
}

}  // namespace autotune
