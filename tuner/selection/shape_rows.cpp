#include "selection/shape_rows.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "selection/cost_fit.hpp"
#include "selection/incumbents.hpp"
#include "selection/shape_cover.hpp"
#include "space/resolve.hpp"
#include "space/shapes.hpp"
#include "space/valid_set.hpp"
#include "trial/occupancy.hpp"

namespace autotune {
namespace {

/// Rows that differ only in how they are launched share an instantiation, but each makes a choice take
/// longer.
constexpr size_t most_extra_rows = 4;

Box box_around(const Size& size) {
  Box box;
  for (const int64_t extent : size) {
    box.from.emplace_back(extent);
    box.below.emplace_back(extent + 1);
  }
  return box;
}

}  // namespace

ShapeRows::ShapeRows(const Target& target, ResultTable& table, const std::set<Config>& candidates)
    : target_(target), space_(target.space), table_(table), fastest_us_(space_.shapes.size(), HUGE_VAL) {
  for (const auto& [config, results] : table.variants()) {
    if (!results.is_sound()) continue;
    std::vector<double>* own = candidates.contains(config) ? &times_us_[config] : nullptr;
    if (own != nullptr) own->resize(fastest_us_.size(), HUGE_VAL);
    for (const size_t shape : results.known_sizes()) {
      const Verdict& verdict = *results.verdict_at(shape);
      if (verdict.status != Status::ok || (verdict.disturbed && own == nullptr)) continue;
      fastest_us_[shape] = std::min(fastest_us_[shape], verdict.likely_time_us());
      if (own != nullptr) (*own)[shape] = verdict.likely_time_us();
    }
  }
}

double ShapeRows::time_us(const Config& config, size_t shape) const {
  const auto found = times_us_.find(config);
  return found == times_us_.end() ? HUGE_VAL : found->second[shape];
}

std::vector<size_t> ShapeRows::timed_shapes(std::initializer_list<Shape::Use> uses) const {
  std::vector<size_t> shapes;
  for (size_t shape = 0; shape < space_.shapes.size(); ++shape) {
    const auto has_time = [&](const auto& candidate) { return std::isfinite(candidate.second[shape]); };
    if (std::ranges::count(uses, space_.shapes[shape].use) > 0 && std::ranges::any_of(times_us_, has_time))
      shapes.push_back(shape);
  }
  return shapes;
}

std::vector<Config> ShapeRows::cover(const std::vector<size_t>& shapes) const {
  const size_t most = space_.max_instantiations.value_or(usual_shape_instantiations);
  std::vector<Config> variants;
  std::vector<std::vector<double>> losses;
  ShapeCover::Limits limits{.most_variants = most + most_extra_rows,
                            .least_gain = space_.dispatch_tolerance / 20};
  for (const auto& [config, times] : times_us_) {
    if (config == target_.default_config) limits.always_there = variants.size();
    variants.push_back(config);
    std::vector<double>& own = losses.emplace_back();
    for (const size_t shape : shapes)
      own.push_back(std::isfinite(times[shape]) ? shape_loss(times[shape], fastest_us_[shape])
                                                : greatest_shape_loss);
  }
  limits.allows = [&](const std::vector<size_t>& chosen) {
    std::set<Config> instantiations;
    for (const size_t variant : chosen) instantiations.insert(space_.instantiation_of(variants[variant]));
    instantiations.erase(space_.instantiation_of(target_.default_config));
    return instantiations.size() <= most;
  };
  std::set<Config> chosen;
  for (const size_t variant : ShapeCover(losses, shares_of(space_, shapes, fastest_us_)).choose(limits))
    chosen.insert(variants[variant]);
  if (limits.always_there) chosen.insert(target_.default_config);
  return {chosen.begin(), chosen.end()};
}

/// The median, since a block's size or its shared memory may follow the sizes.
int ShapeRows::occupancy_of(const Config& config, const std::vector<size_t>& shapes) const {
  const Resources resources = table_.results_of(config).resources().value_or(Resources{});
  std::vector<int64_t> occupancies;
  for (const size_t shape : shapes) {
    if (!std::isfinite(time_us(config, shape))) continue;
    const Launch launch = resolve_launch(space_, config, space_.size_at(shape), target_.device);
    occupancies.push_back(resident_blocks(launch.calls.front().geometry, resources, target_.device));
  }
  std::ranges::sort(occupancies);
  return occupancies.empty() ? 1 : std::max(1, static_cast<int>(occupancies[occupancies.size() / 2]));
}

std::vector<Row> ShapeRows::fit(const std::vector<Config>& variants,
                                const std::vector<size_t>& shapes) const {
  std::vector<TimedRow> timed;
  for (const Config& config : variants) {
    TimedRow& row = timed.emplace_back(TimedRow{config, occupancy_of(config, shapes), {}});
    for (const size_t shape : shapes) row.times_us.push_back(time_us(config, shape));
  }
  const std::vector<CostModel> models =
      fit_cost_models(space_, target_.device, timed, shapes, shares_of(space_, shapes, fastest_us_));
  std::vector<Row> all;
  for (size_t i = 0; i < variants.size(); ++i) {
    if (!models[i].empty()) all.push_back({.parameters = space_.describe(variants[i]), .cost = models[i]});
  }

  std::vector<std::vector<Size>> served(all.size());
  for (const size_t shape : shapes) {
    if (space_.shapes[shape].use == Shape::Use::spare) continue;  // another night may not measure it
    if (const std::optional<size_t> row = taken_row(all, shape))
      served[*row].push_back(space_.size_at(shape));
  }
  // A row's own size, around which it is checked, is the median of those that it serves.
  std::multimap<double, Row> by_volume;
  for (size_t i = 0; i < all.size(); ++i) {
    if (served[i].empty()) continue;
    std::ranges::stable_sort(served[i], {}, volume_of);
    const Size& size = served[i][served[i].size() / 2];
    Row row = row_of(space_, size, config_of(all[i]), box_around(size));
    const size_t shape = space_.index_of(size);
    row.loss = time_us(config_of(row), shape) / fastest_us_[shape] - 1;
    row.cost = all[i].cost;
    by_volume.emplace(volume_of(size), std::move(row));
  }
  const auto rows = by_volume | std::views::values;
  return {rows.begin(), rows.end()};
}

std::vector<double> ShapeRows::costs_at(const std::vector<Row>& rows, size_t shape) const {
  std::vector<double> costs;
  costs.reserve(rows.size());
  for (const Row& row : rows)
    costs.push_back(cost_at(space_, config_of(row), row.cost, space_.size_at(shape), target_.device));
  return costs;
}

std::optional<size_t> ShapeRows::taken_row(const std::vector<Row>& rows, size_t shape) const {
  const std::vector<double> costs = costs_at(rows, shape);
  std::optional<size_t> taken;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (std::isfinite(time_us(config_of(rows[i]), shape)) && (!taken || costs[i] < costs[*taken])) taken = i;
  }
  return taken;
}

HeldOutLoss ShapeRows::loss_of(const std::vector<Row>& rows, const std::vector<size_t>& shapes) const {
  const std::vector<double> shares = shares_of(space_, shapes, fastest_us_);
  HeldOutLoss total{static_cast<int>(shapes.size())};
  for (size_t i = 0; i < shapes.size(); ++i) {
    const std::optional<size_t> row = taken_row(rows, shapes[i]);
    const double time = time_us(row ? config_of(rows[*row]) : target_.default_config, shapes[i]);
    const double loss =
        (std::isfinite(time) ? time / fastest_us_[shapes[i]] : std::exp(greatest_shape_loss)) - 1;
    total.mean += shares[i] * loss;
    total.worst = std::max(total.worst, loss);
  }
  return total;
}

std::vector<size_t> ShapeRows::doubtful_spares(const std::vector<Row>& rows, size_t count) const {
  constexpr size_t neighbours = 3;
  constexpr double close = 0.05;
  const std::vector<size_t> known = timed_shapes({Shape::Use::training, Shape::Use::held_out});
  std::multimap<double, size_t, std::greater<>> by_doubt;
  for (size_t spare = 0; spare < space_.shapes.size() && rows.size() > 1; ++spare) {
    if (space_.shapes[spare].use != Shape::Use::spare) continue;
    std::vector<double> costs = costs_at(rows, spare);
    const Config taken = config_of(rows[std::ranges::min_element(costs) - costs.begin()]);
    std::ranges::sort(costs);
    if (costs[1] >= tuned::detail::endless_cost) continue;
    double doubt = std::max(0.0, close - (costs[1] / costs[0] - 1));

    const SizePlace place(space_.size_at(spare));
    std::multimap<float, size_t> by_distance;
    for (const size_t shape : known) {
      if (std::isfinite(time_us(taken, shape)))
        by_distance.emplace(place.distance_to(SizePlace(space_.size_at(shape))), shape);
    }
    for (const size_t shape : by_distance | std::views::values | std::views::take(neighbours))
      doubt += shape_loss(time_us(taken, shape), fastest_us_[shape]) / neighbours;
    if (doubt > space_.dispatch_tolerance) by_doubt.emplace(doubt, spare);
  }
  std::vector<size_t> spares;
  std::ranges::copy(by_doubt | std::views::values | std::views::take(count), std::back_inserter(spares));
  return spares;
}

TimeTable ShapeRows::times_of_unrestricted(const std::vector<size_t>& shapes) const {
  TimeTable table(shapes.size());
  for (const auto& [config, times] : times_us_) {
    if (!is_valid_throughout(space_, config, target_.default_config, target_.device)) continue;
    for (size_t i = 0; i < shapes.size(); ++i) {
      if (std::isfinite(times[shapes[i]])) table[i][config] = times[shapes[i]];
    }
  }
  return table;
}

}  // namespace autotune
