#include "records/space_records.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <ranges>

#include "records/kernel_interface.hpp"
#include "space/code.hpp"
#include "space/resolve.hpp"
#include "space/valid_set.hpp"

namespace autotune {
namespace {

Config recorded_config(const Space& space, const Settings& parameters) {
  const std::optional<Config> config = space.find_config(parameters);
  if (!config) throw UnusableRecord(fmt::format("'{}' is not in the space", to_text(parameters)));
  return *config;
}

void require_valid(const Space& space, const Config& config, const Size& size, const Device& device) {
  if (size_is_allowed(space, size, device) && is_valid_at(space, config, size, device)) return;
  throw UnusableRecord(fmt::format("'{}' is not valid at '{}'", to_text(space.describe(config)),
                                   to_text(space.describe_size(size))));
}

/// For each size: its bound plus `offset`, or `unbounded` if it has no bound.
Size box_corner(const Space& space, const Settings& bounds, int64_t unbounded, int64_t offset) {
  Size corner(space.size_names.size(), unbounded);
  for (const auto& [name, value] : bounds.entries) {
    const auto size = std::ranges::find(space.size_names, name);
    const auto* bound = std::get_if<int64_t>(&value);
    if (size == space.size_names.end() || bound == nullptr) {
      throw UnusableRecord(fmt::format("'{}' does not bound a size", to_text(bounds)));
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

UsableRow usable_row(const Space& space, const Record& record, const InstanceRecord& tuned, const Row& row) {
  const std::optional<Size> size = space.find_size(row.size);
  if (!size) throw UnusableRecord("the sizes' names have changed");
  const int oldest = recorded_oldest_architecture(tuned, row.parameters);
  return {recorded_config(space, row.parameters),
          *size,
          box_corner(space, row.from, std::numeric_limits<int64_t>::min(), 0),
          box_corner(space, row.below, std::numeric_limits<int64_t>::max(), -1),
          architecture_of(space, record),
          oldest > 0 ? oldest : static_cast<int>(record.gpu.architecture()),
          row.cost};
}

void require_same_interface(const Space& space, const Record& record) {
  const SpaceFile then = recorded_space(record, record.space_file);
  const auto old = std::ranges::find(then.instances, space.instance, &Space::instance);
  if (old == then.instances.end()) throw UnusableRecord("the instances have changed");
  const std::vector<std::string> changes = interface_changes(*old, space);
  if (!changes.empty()) throw UnusableRecord(fmt::format("the space has other {}", fmt::join(changes, ", ")));
}

/// Whether a check with the present sources has covered the sizes at which `earlier` was found.
bool is_superseded(const Config& config, const ShippedCode& earlier,
                   const std::multimap<Config, ShippedCode>& current) {
  const auto [first, last] = current.equal_range(config);
  return std::any_of(first, last,
                     [&](const auto& found) { return !found.second.limits.leaves_open(earlier.limits); });
}

}  // namespace

SpaceRecords::SpaceRecords(std::vector<const Record*> records)
    : records_(std::move(records)), newest_(&newest_of(records_)) {}

UsableRows SpaceRecords::usable_rows(const Space& space, const Record& record) const try {
  if (record.definition != newest().definition) require_same_interface(space, record);
  const InstanceRecord* tuned = record.find_instance(space.instance);
  if (tuned == nullptr) throw UnusableRecord("its record lacks this instance");
  if (!record.has_same_sources(newest())) require_none_failing(*tuned);
  UsableRows usable{.best = recorded_config(space, tuned->best)};
  for (const Row& recorded : tuned->rows) {
    const UsableRow& row = usable.rows.emplace_back(usable_row(space, record, *tuned, recorded));
    require_valid(space, row.config, row.size, record.gpu);
    require_valid(space, usable.best, row.size, record.gpu);
  }
  keep_best_within_bars(space, record, usable);
  return usable;
} catch (const InputError& error) {  // from reading an old definition, or from evaluating a constraint
  throw UnusableRecord(error.what());
}

/// `best` is a constant, which no bar can keep from a large size. A GPU with more memory may have found a bar
/// that this one could not. The first row, or the default, that was seen to reach further then takes its
/// place.
void SpaceRecords::keep_best_within_bars(const Space& space, const Record& record, UsableRows& usable) const {
  const auto limits_of = [&](const Config& config) {
    std::vector<SizeLimits> limits;
    for (const auto& [variant, code] : findings(space, {config})) limits.push_back(code.limits);
    return limits;
  };
  const auto reaches_beyond = [&](const Config& config, const SizeLimits& bar) {
    const std::vector<SizeLimits> limits = limits_of(config);
    const auto is_beyond = [&](const SizeLimits& own) { return own.reaches_beyond(bar); };
    return std::ranges::any_of(limits, is_beyond) && std::ranges::all_of(limits, [&](const SizeLimits& own) {
             return !own.has_bar() || is_beyond(own);
           });
  };
  std::vector<Size> sizes = space.sizes;
  std::vector<Config> others;
  for (const UsableRow& row : usable.rows | std::views::reverse) {
    sizes.push_back(row.size);
    // In a range, only the default is known to be valid throughout.
    if (row.cost.empty()) others.push_back(row.config);
  }
  others.push_back(default_variant(space));
  const InstanceRecord& tuned = *record.find_instance(space.instance);
  const auto own = std::ranges::find(tuned.code, tuned.best, &ShippedCode::parameters);
  for (const SizeLimits& bar : limits_of(usable.best)) {
    if (own != tuned.code.end() && own->limits == bar) continue;  // the tuner has allowed for it
    const auto other = std::ranges::find_if(others, [&](const Config& config) {
      return reaches_beyond(config, bar) && std::ranges::all_of(sizes, [&](const Size& size) {
               return can_run(space, config, size, record.gpu);
             });
    });
    if (other == others.end()) continue;
    usable.best = *other;
    usable.replaces_best = true;
  }
}

void SpaceRecords::require_none_failing(const InstanceRecord& tuned) const {
  for (const Record* other : records_) {
    const InstanceRecord* checked = other->find_instance(tuned.instance);
    if (checked == nullptr || !other->has_same_sources(newest())) continue;
    for (const Settings& failing : checked->failing) {
      if (failing != tuned.best && std::ranges::count(tuned.rows, failing, &Row::parameters) == 0) continue;
      throw UnusableRecord(fmt::format("with the present sources, '{}' fails on {}", to_text(failing),
                                       gpu_identifier(other->gpu.name)));
    }
  }
}

Config SpaceRecords::default_variant(const Space& space) const {
  for (const Record* record : records_) {
    const InstanceRecord* tuned = record->find_instance(space.instance);
    if (tuned == nullptr || record->definition != newest().definition) continue;
    const std::optional<Config> recorded = space.find_config(tuned->default_parameters);
    if (recorded && *recorded != default_config(space, record->gpu)) return *recorded;
  }
  return default_config(space, newest().gpu);
}

UsableRow SpaceRecords::default_row(const Space& space) const {
  UsableRow row{.config = default_variant(space), .architecture = architecture_of(space, newest())};
  // The default must serve any GPU, so it takes the oldest architecture for which any record found it right.
  std::set<int> checked;
  for (const Record* record : records_) {
    const InstanceRecord* tuned = record->find_instance(space.instance);
    if (tuned != nullptr && record->has_same_sources(newest()))
      checked.insert(recorded_oldest_architecture(*tuned, space.describe(row.config)));
  }
  checked.erase(0);
  if (!checked.empty()) row.oldest_architecture = *checked.begin();
  return row;
}

std::multimap<Config, ShippedCode> SpaceRecords::findings(const Space& space,
                                                          const std::set<Config>& variants) const {
  std::multimap<Config, ShippedCode> found;
  for (const bool has_present_sources : {true, false}) {
    const std::multimap<Config, ShippedCode> current = found;
    for (const Record* record : records_) {
      const InstanceRecord* tuned = record->find_instance(space.instance);
      if (tuned == nullptr || record->has_same_sources(newest()) != has_present_sources) continue;
      for (const ShippedCode& code : tuned->code) {
        const std::optional<Config> config = space.find_config(code.parameters);
        if (config && variants.contains(*config) && !is_superseded(*config, code, current))
          found.emplace(*config, code);
      }
    }
  }
  return found;
}

bool SpaceRecords::fills_scratch(const Space& space) const {
  return std::ranges::any_of(records_, [&](const Record* record) {
    const InstanceRecord* tuned = record->find_instance(space.instance);
    return tuned != nullptr && tuned->fills_scratch;
  });
}

std::vector<const Record*> SpaceRecords::with_other_build_options() const {
  std::vector<const Record*> others = records_;
  std::erase_if(others, [&](const Record* record) {
    return common_build_options(*record) == common_build_options(newest());
  });
  return others;
}

std::string common_build_options(const Record& record) {
  std::vector<std::string> common;
  for (const CompilerOption& option : parse_options(record.fingerprint.build_options)) {
    if (option.kind != CompilerOption::Kind::architecture && option.macro_name() != "TUNED_GPU")
      common.push_back(option.text());
  }
  return fmt::to_string(fmt::join(common, " "));
}

}  // namespace autotune
