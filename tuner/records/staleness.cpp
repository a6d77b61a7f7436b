#include "records/staleness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "compile/inputs.hpp"
#include "reader/reader.hpp"
#include "records/recorded_settings.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

/// Whether the same #include may now find another file, though no file of the record has been edited.
bool may_find_other_headers(const Space& space, const Record& record) {
  std::vector<std::string> files;
  const fs::path home = real_path(space.file).parent_path();
  for (const auto& [name, hash] : record.fingerprint.files) files.push_back((home / name).lexically_normal());
  return space.build.recorded_folders != record.build_folders ||
         std::ranges::any_of(paths_that_hide(files, space.source, space.all_options()),
                             [](const fs::path& path) { return fs::exists(path); });
}

}  // namespace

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
  for (const auto& [name, hash] : unmatched_files(then.files, now.files)) {
    if (std::ranges::count(edited, name) == 0) changes.push_back(name + " is gone");
  }
  for (const auto& [name, hash] : unmatched_files(now.files, then.files)) {
    if (!then.files.contains(name)) changes.push_back(name + " is new");
  }
  if (now.build_options != then.build_options) {
    changes.push_back(fmt::format("the build's options changed from '{}' to '{}'",
                                  fmt::join(then.build_options, " "), fmt::join(now.build_options, " ")));
  }
  if (now.back_to_back != then.back_to_back)
    changes.push_back(fmt::format("launches are now timed {}", now.back_to_back ? "back to back" : "singly"));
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
  Fingerprint now{.build_options = record.fingerprint.build_options,
                  .back_to_back = record.fingerprint.back_to_back};
  for (const auto& [name, hash] : record.fingerprint.files) {
    const fs::path path = space_file.parent_path() / name;
    if (!fs::is_regular_file(path)) continue;
    // Data files are hashed as they are, and sources without carriage returns. The record does not say which
    // is which, so try both.
    now.files[name] = hash_of_file(path) == hash ? hash : hash_of(read_text_file(path));
  }
  return now;
}

bool has_unchanged_files(const Record& record, const fs::path& space_file) {
  return fs::exists(space_file) &&
         changes_since(record, record.definition, rehash_files(record, space_file)).empty();
}

std::optional<SourceComparison> compare_with_sources(const fs::path& out, const Record& record) {
  const fs::path path = space_path(out, record);
  if (!fs::exists(path)) return std::nullopt;
  const Fingerprint now = rehash_files(record, path);
  SourceComparison comparison{.files = {path}};
  for (const auto& [name, hash] : now.files)
    comparison.files.push_back(fs::weakly_canonical(path.parent_path() / name));
  try {
    comparison.space = read_space(path);
    use_settings_of(record, comparison.space);
    comparison.changes = changes_since(record, comparison.space.definition, now);
  } catch (const InputError& error) {
    comparison.changes = {error.what()};
  }
  return comparison;
}

RecordStatus status_of(const Record& record, const SpaceFile& file,
                       const FindIncludedFiles& find_included_files) {
  Fingerprint now = rehash_files(record, file.path);
  bool compiles = true;
  for (const Space& space : file.instances) {
    if (!may_find_other_headers(space, record)) continue;
    const std::optional<FileHashes> included = find_included_files(space);
    if (included) now.files.insert(included->begin(), included->end());
    compiles &= included.has_value();
  }
  RecordStatus status{.has_same_sources = compiles && changes_since(record, file.definition, now).empty()};
  now.build_options = file.instances.front().build.recorded_options;
  now.back_to_back = file.instances.front().is_timed_back_to_back();
  status.reasons = changes_since(record, file.definition, now);
  if (!compiles) status.reasons.emplace_back("it does not compile with the headers that are found now");
  if (std::ranges::any_of(record.instances,
                          [](const InstanceRecord& tuned) { return tuned.checks < checks_revision; }))
    status.reasons.emplace_back("its rows have not had this version's checks");
  if (record.is_provisional)
    status.reasons.emplace_back("it is provisional, from a shard or a disturbed run");
  return status;
}

bool is_space_gone(const fs::path& out, const Record& record) try {
  const fs::path path = space_path(out, record);
  return !fs::exists(path) || read_space(path).name != record.space;
} catch (const std::exception&) {
  return false;
}

std::vector<const Record*> orphaned_records(const fs::path& out, const std::vector<Record>& records,
                                            const std::vector<SpaceFile>& present) {
  auto by_space = group_by_space(records);
  for (const SpaceFile& file : present) by_space.erase(file.name);
  std::vector<const Record*> orphans;
  for (const auto& [name, of_space] : by_space) {
    // Machines may see one space at different paths.
    if (std::ranges::all_of(of_space, [&](const Record* record) { return is_space_gone(out, *record); }))
      orphans.push_back(&newest_of(of_space));
  }
  return orphans;
}

}  // namespace autotune
