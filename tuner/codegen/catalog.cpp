#include "codegen/catalog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/hash.hpp"
#include "codegen/check.hpp"
#include "codegen/cpp_text.hpp"
#include "records/space_records.hpp"

namespace autotune::codegen {
namespace {

auto device_order(const Device& device) {
  std::vector<int64_t> limits;
  limits.reserve(device_limits.size());
  for (const DeviceLimit& limit : device_limits) limits.push_back(device.*limit.member);
  return std::tuple(gpu_identifier(device.name), limits, device.name);
}

std::vector<NamedGpu> name_gpus(const std::vector<const Record*>& records) {
  std::vector<NamedGpu> gpus;
  std::map<std::string, int> namesakes;
  for (const Record* record : records) {
    if (std::ranges::any_of(gpus, [&](const NamedGpu& gpu) { return same_model(gpu.device, record->gpu); })) {
      continue;
    }
    gpus.push_back({gpu_identifier(record->gpu.name), record->gpu});
    ++namesakes[gpus.back().identifier];
  }
  std::set<std::string> taken;
  for (NamedGpu& gpu : gpus) {
    if (namesakes[gpu.identifier] > 1) gpu.identifier += fmt::format("_{}sm", gpu.device.sm_count);
    gpu.identifier = identifier_for(gpu.identifier, taken);
    taken.insert(gpu.identifier);
  }
  return gpus;
}

const NamedGpu& gpu_of(const Record& record, const std::vector<NamedGpu>& gpus) {
  return *std::ranges::find_if(gpus, [&](const NamedGpu& gpu) { return same_model(gpu.device, record.gpu); });
}

Table make_table(const Space& space, const SpaceRecords& records, Catalog& catalog) {
  Table table{space, {}, {}};
  const Fingerprint& sources = records.newest().fingerprint;
  table.sources_hash = hash_of(fmt::format("{} {}", sources.files, sources.build_options));
  std::set<Config> shipped;
  const auto add_row = [&](const NamedGpu& gpu, const UsableRow& row) {
    table.rows.push_back({gpu, row.config, row.size, row.first, row.last, row.architecture,
                          row.oldest_architecture, row.cost});
    shipped.insert(row.config);
  };
  for (const Record* record : records.all()) {
    const NamedGpu& gpu = gpu_of(*record, catalog.gpus);
    try {
      const UsableRows usable = records.usable_rows(space, *record);
      for (const UsableRow& row : usable.rows) add_row(gpu, row);
      table.best.push_back({gpu, usable.best});
      if (usable.replaces_best) {
        catalog.warnings.push_back(fmt::format(
            "the fastest variant of {} on {} fails at large sizes on another GPU, so `best` there is '{}'",
            space.title(), gpu.identifier, to_text(space.describe(usable.best))));
      }
    } catch (const UnusableRecord& reason) {
      catalog.warnings.push_back(fmt::format("{} counts as untuned on {}: {}; retune it there", space.title(),
                                             gpu.identifier, reason.what()));
    }
  }
  add_row(gpu_of(records.newest(), catalog.gpus), records.default_row(space));
  table.findings = records.findings(space, shipped);
  table.fills_scratch = records.fills_scratch(space);
  return table;
}

void warn_of_other_builds(const SpaceRecords& records, Catalog& catalog) {
  const Record& newest = records.newest();
  for (const Record* record : records.with_other_build_options()) {
    catalog.warnings.push_back(fmt::format(
        "{} was tuned on {} with the build's options '{}', and since on {} with '{}'; retune it there",
        record->space, gpu_of(*record, catalog.gpus).identifier, common_build_options(*record),
        gpu_of(newest, catalog.gpus).identifier, common_build_options(newest)));
  }
}

}  // namespace

Catalog make_catalog(const std::vector<Record>& records) {
  if (records.empty()) {
    throw InputError(
        "there are no records to make a header from; tune a space with 'autotune SPACE', or name the folder "
        "that holds records/ with --out");
  }
  std::vector<const Record*> ordered;
  ordered.reserve(records.size());
  for (const Record& record : records) ordered.push_back(&record);
  std::ranges::sort(ordered, {}, [](const Record* record) { return device_order(record->gpu); });

  Catalog catalog;
  catalog.gpus = name_gpus(ordered);
  if (const Record* copy = find_duplicate(records)) {
    throw InputError(
        fmt::format("two records hold '{0}' on {1}; under records/, delete any copy of {1}/{0}.json",
                    copy->space, gpu_of(*copy, catalog.gpus).identifier));
  }

  std::map<std::string, std::vector<const Record*>> by_space;
  for (const Record* record : ordered) by_space[record->space].push_back(record);
  std::vector<SpaceFile> definitions;
  for (const auto& [name, group] : by_space) {
    const SpaceRecords of_space(group);
    const Record& newest = of_space.newest();
    warn_of_other_builds(of_space, catalog);
    const SpaceFile& file = definitions.emplace_back(recorded_space(newest, newest.space_file));
    catalog.files.push_back(
        {file.name, newest.system_includes, newest.fingerprint.build_options, newest.build_folders, {}});
    for (const Space& space : file.instances) {
      catalog.files.back().tables.push_back(make_table(space, of_space, catalog));
    }
  }
  check_emittable(definitions);
  return catalog;
}

}  // namespace autotune::codegen
