#include "codegen/catalog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <tuple>

#include "base/hash.hpp"
#include "codegen/check.hpp"
#include "codegen/cpp_text.hpp"
#include "codegen/kernel_interface.hpp"
#include "reader/reader.hpp"
#include "space/code.hpp"
#include "space/valid_set.hpp"

namespace autotune::codegen {
namespace {

/// Why a record's rows cannot serve the present definition.
struct OutOfDate : std::runtime_error {
  using runtime_error::runtime_error;
};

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

Config recorded_config(const Space& space, const Settings& parameters) {
  const std::optional<Config> config = space.find_config(parameters);
  if (!config) throw OutOfDate(fmt::format("'{}' is not in the space", to_text(parameters)));
  return *config;
}

void require_valid(const Space& space, const Config& config, const Size& size, const Device& device) {
  if (size_is_allowed(space, size, device) && is_valid_at(space, config, size, device)) return;
  throw OutOfDate(fmt::format("'{}' is not valid at '{}'", to_text(space.describe(config)),
                              to_text(space.describe_size(size))));
}

/// Each size's bound plus `offset`, or `unbounded`.
Size box_corner(const Space& space, const Settings& bounds, int64_t unbounded, int64_t offset) {
  Size corner(space.size_names.size(), unbounded);
  for (const auto& [name, value] : bounds.entries) {
    const auto size = std::ranges::find(space.size_names, name);
    const auto* bound = std::get_if<int64_t>(&value);
    if (size == space.size_names.end() || bound == nullptr) {
      throw OutOfDate(fmt::format("'{}' does not bound a size", to_text(bounds)));
    }
    corner[size - space.size_names.begin()] =
        *bound == std::numeric_limits<int64_t>::min() ? *bound : *bound + offset;
  }
  return corner;
}

std::string architecture_of(const Space& space, const Record& record) {
  std::vector<CompilerOption> options = parse_options(record.fingerprint.build_options);
  options.insert(options.end(), space.options.begin(), space.options.end());
  return target_architecture(options, record.gpu);
}

/// 0 if the variant was not checked for older architectures.
int recorded_oldest_architecture(const InstanceRecord& tuned, const Settings& parameters) {
  const auto code = std::ranges::find(tuned.code, parameters, &ShippedCode::parameters);
  return code == tuned.code.end() ? 0 : code->oldest_architecture;
}

/// The default serves any GPU, so it is only barred where every record that has checked it says so.
int oldest_architecture_of_default(const Space& space, const Config& config,
                                   const std::vector<const Record*>& records, const Record& newest) {
  std::set<int> known;
  for (const Record* record : records) {
    const InstanceRecord* tuned = record->find_instance(space.instance);
    if (tuned != nullptr && record->has_same_sources(newest))
      known.insert(recorded_oldest_architecture(*tuned, space.describe(config)));
  }
  known.erase(0);
  return known.empty() ? 0 : *known.begin();
}

/// Adds all of the instance's rows, or throws and adds none.
void add_rows(Table& table, const Record& record, const InstanceRecord& tuned, const NamedGpu& gpu) {
  const Space& space = table.space;
  const Config best = recorded_config(space, tuned.best);
  std::vector<TableRow> rows;
  for (const Row& row : tuned.rows) {
    const std::optional<Size> size = space.find_size(row.size);
    if (!size) throw OutOfDate("the sizes' names have changed");
    const int oldest = recorded_oldest_architecture(tuned, row.parameters);
    rows.push_back({gpu, recorded_config(space, row.parameters), *size,
                    box_corner(space, row.from, std::numeric_limits<int64_t>::min(), 0),
                    box_corner(space, row.below, std::numeric_limits<int64_t>::max(), -1),
                    architecture_of(space, record),
                    oldest > 0 ? oldest : static_cast<int>(record.gpu.architecture())});
    require_valid(space, rows.back().config, *size, gpu.device);
    require_valid(space, best, *size, gpu.device);
  }
  table.rows.insert(table.rows.end(), rows.begin(), rows.end());
  table.best.push_back({gpu, best});
}

void require_same_interface(const Space& space, const Record& record) {
  const SpaceFile then = read_definition(record.definition, record.space_file);
  const auto old = std::ranges::find(then.instances, space.instance, &Space::instance);
  if (old == then.instances.end()) throw OutOfDate("the instances have changed");
  const std::vector<std::string> changes = interface_changes(*old, space);
  if (!changes.empty()) throw OutOfDate(fmt::format("the space has other {}", fmt::join(changes, ", ")));
}

/// The header builds every GPU's rows from the present sources, so one that fails with them must go.
void require_none_failing(const Record& record, const InstanceRecord& tuned,
                          const std::vector<const Record*>& records, const Record& newest) {
  if (record.has_same_sources(newest)) return;
  for (const Record* witness : records) {
    const InstanceRecord* checked = witness->find_instance(tuned.instance);
    if (checked == nullptr || !witness->has_same_sources(newest)) continue;
    for (const Settings& failing : checked->failing) {
      if (failing != tuned.best && std::ranges::count(tuned.rows, failing, &Row::parameters) == 0) continue;
      throw OutOfDate(fmt::format("with the present sources, '{}' fails on {}", to_text(failing),
                                  gpu_identifier(witness->gpu.name)));
    }
  }
}

/// A record names another default than the space where it found the space's to be wrong. One such GPU is
/// enough.
Config default_of(const Space& space, const std::vector<const Record*>& records, const Record& newest) {
  for (const Record* record : records) {
    const InstanceRecord* tuned = record->find_instance(space.instance);
    if (tuned == nullptr || record->definition != newest.definition) continue;
    const std::optional<Config> recorded = space.find_config(tuned->default_parameters);
    if (recorded && *recorded != default_config(space, record->gpu)) return *recorded;
  }
  return default_config(space, newest.gpu);
}

/// What was found with the present sources replaces what was found with earlier ones, as far as it reaches.
bool is_replaced(const Config& config, const ShippedCode& earlier,
                 const std::multimap<Config, ShippedCode>& current) {
  const auto [first, last] = current.equal_range(config);
  return std::any_of(first, last,
                     [&](const auto& found) { return !found.second.limits.leaves_open(earlier.limits); });
}

void add_findings(Table& table, const std::vector<const Record*>& records, const Record& newest) {
  for (const bool is_current : {true, false}) {
    const std::multimap<Config, ShippedCode> current = table.findings;
    for (const Record* record : records) {
      const InstanceRecord* tuned = record->find_instance(table.space.instance);
      if (tuned == nullptr || record->has_same_sources(newest) != is_current) continue;
      table.fills_scratch |= tuned->fills_scratch;
      for (const ShippedCode& code : tuned->code) {
        const std::optional<Config> config = table.space.find_config(code.parameters);
        if (config && !is_replaced(*config, code, current) &&
            std::ranges::count(table.rows, *config, &TableRow::config) > 0)
          table.findings.emplace(*config, code);
      }
    }
  }
}

Table make_table(const Space& space, const std::vector<const Record*>& records, const Record& newest,
                 Catalog& catalog) {
  Table table{space, {}, {}};
  table.sources_hash =
      hash_of(fmt::format("{} {}", newest.fingerprint.files, newest.fingerprint.build_options));
  for (const Record* record : records) {
    const NamedGpu& gpu = gpu_of(*record, catalog.gpus);
    try {
      if (record->definition != newest.definition) require_same_interface(space, *record);
      const InstanceRecord* tuned = record->find_instance(space.instance);
      if (tuned == nullptr) throw OutOfDate("its record lacks this instance");
      require_none_failing(*record, *tuned, records, newest);
      add_rows(table, *record, *tuned, gpu);
    } catch (const std::runtime_error& reason) {  // or an InputError, from an old definition or a constraint
      catalog.warnings.push_back(fmt::format("{} counts as untuned on {}: {}; retune it there", space.title(),
                                             gpu.identifier, reason.what()));
    }
  }
  const Config fallback = default_of(space, records, newest);
  table.rows.push_back({gpu_of(newest, catalog.gpus),
                        fallback,
                        {},
                        {},
                        {},
                        architecture_of(space, newest),
                        oldest_architecture_of_default(space, fallback, records, newest)});
  add_findings(table, records, newest);
  return table;
}

/// One build serves all GPUs, so their records should agree on its options, apart from those that name a GPU.
void warn_of_other_builds(const std::vector<const Record*>& records, const Record& newest, Catalog& catalog) {
  const auto options_of = [](const Record& record) {
    std::vector<std::string> options = record.fingerprint.build_options;
    std::erase_if(options, [](const std::string& option) {
      return option.starts_with("-arch=") || option.starts_with("-DTUNED_GPU=");
    });
    return fmt::to_string(fmt::join(options, " "));
  };
  for (const Record* record : records) {
    if (options_of(*record) == options_of(newest)) continue;
    catalog.warnings.push_back(fmt::format(
        "{} was tuned on {} with the build's options '{}', and since on {} with '{}'; retune it there",
        record->space, gpu_of(*record, catalog.gpus).identifier, options_of(*record),
        gpu_of(newest, catalog.gpus).identifier, options_of(newest)));
  }
}

void refuse_duplicates(const std::vector<const Record*>& records, const std::vector<NamedGpu>& gpus) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const Record* record : records) {
    const std::string& gpu = gpu_of(*record, gpus).identifier;
    if (seen.emplace(record->space, gpu).second) continue;
    throw InputError(
        fmt::format("two records hold '{0}' on {1}; under records/, delete any copy of {1}/{0}.json",
                    record->space, gpu));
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
  refuse_duplicates(ordered, catalog.gpus);

  std::map<std::string, std::vector<const Record*>> by_space;
  for (const Record* record : ordered) by_space[record->space].push_back(record);
  std::vector<SpaceFile> definitions;
  for (const auto& [name, group] : by_space) {
    const Record& newest = newest_of(group);
    warn_of_other_builds(group, newest, catalog);
    const SpaceFile& file = definitions.emplace_back(read_definition(newest.definition, newest.space_file));
    catalog.files.push_back(
        {file.name, newest.system_includes, newest.fingerprint.build_options, newest.build_folders, {}});
    for (const Space& space : file.instances) {
      catalog.files.back().tables.push_back(make_table(space, group, newest, catalog));
    }
  }
  check_emittable(definitions);
  return catalog;
}

}  // namespace autotune::codegen
