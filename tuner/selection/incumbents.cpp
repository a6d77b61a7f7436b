#include "selection/incumbents.hpp"

#include <algorithm>

namespace autotune {
namespace {

/// The element of `items` that belongs to this size, or null.
template <class Item>
const Item* find_at(const Space& space, const std::vector<Item>& items, const Size& size) {
  const auto found =
      std::ranges::find_if(items, [&](const Item& item) { return space.find_size(item.size) == size; });
  return found == items.end() ? nullptr : &*found;
}

using Bounds = std::vector<std::optional<int64_t>>;

Settings describe_bounds(const Space& space, const Bounds& bounds) {
  Settings settings;
  for (size_t d = 0; d < bounds.size(); ++d) {
    if (bounds[d]) settings.entries.emplace_back(space.size_names[d], *bounds[d]);
  }
  return settings;
}

Bounds find_bounds(const Space& space, const Settings& settings) {
  Bounds bounds(space.size_names.size());
  for (const auto& [name, value] : settings.entries) {
    const size_t d = std::ranges::find(space.size_names, name) - space.size_names.begin();
    if (const auto* bound = std::get_if<int64_t>(&value); bound != nullptr && d < bounds.size())
      bounds[d] = *bound;
  }
  return bounds;
}

}  // namespace

Incumbents::Incumbents(const Space& space, const InstanceRecord* earlier)
    : record(earlier), at(space.sizes.size()) {
  if (earlier == nullptr) return;
  best = space.find_config(earlier->best);
  for (const Row& row : earlier->rows) {
    const std::optional<Config> config = space.find_config(row.parameters);
    if (config && !row.cost.empty()) rows_with_costs.push_back(*config);
  }
  for (size_t size = 0; size < at.size(); ++size) {
    AtSize& here = at[size];
    here.recorded_winner = find_at(space, earlier->winners, space.sizes[size]);
    if (!earlier->has_costs()) here.recorded_row = find_at(space, earlier->rows, space.sizes[size]);
    if (here.recorded_winner != nullptr) here.winner = space.find_config(here.recorded_winner->parameters);
    if (here.recorded_row != nullptr) here.row = space.find_config(here.recorded_row->parameters);
  }
}

std::vector<Config> Incumbents::all() const {
  std::vector<Config> configs = rows_with_costs;
  for (const AtSize& here : at) {
    for (const std::optional<Config>& config : {here.winner, here.row, best}) {
      if (config) configs.push_back(*config);
    }
  }
  return configs;
}

std::vector<Finalist> rows_at_their_sizes(const Space& space, const InstanceRecord& record) {
  std::vector<Finalist> entries;
  entries.reserve(record.rows.size());
  for (const Row& row : record.rows)
    entries.push_back(
        {space.find_config(row.parameters).value(), space.index_of(space.find_size(row.size).value())});
  return entries;
}

Box box_of(const Space& space, const Row& row) {
  return {find_bounds(space, row.from), find_bounds(space, row.below)};
}

Row row_of(const Space& space, const Size& size, const Config& config, const Box& box) {
  return {space.describe_size(size), space.describe(config), describe_bounds(space, box.from),
          describe_bounds(space, box.below)};
}

}  // namespace autotune
