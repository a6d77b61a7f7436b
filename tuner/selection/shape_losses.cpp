#include "selection/shape_losses.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "selection/shape_cover.hpp"
#include "space/valid_set.hpp"

namespace autotune {
namespace {

/// The first `count` variants, by rising key.
std::vector<Config> first_of(const std::multimap<double, const Config*>& by_key, size_t count) {
  std::vector<Config> configs;
  for (const Config* config : by_key | std::views::values | std::views::take(std::min(count, by_key.size())))
    configs.push_back(*config);
  return configs;
}

}  // namespace

std::vector<Config> variants_for_shapes(const ResultTable& table, size_t most) {
  std::map<const Config*, double> least_ratios;
  for (size_t size = 0; size < table.space().size_count(); ++size) {
    const std::vector<RankedVariant> ranking = table.ranking(size);
    for (const RankedVariant& ranked : ranking | std::views::take(std::min(most, ranking.size()))) {
      double& least = least_ratios.try_emplace(&ranked.config.get(), HUGE_VAL).first->second;
      least = std::min(least, ranked.time.time_us / ranking.front().time.time_us);
    }
  }
  std::multimap<double, const Config*> by_ratio;
  for (const Config& config : table.variants() | std::views::keys) {
    if (const auto found = least_ratios.find(&config); found != least_ratios.end())
      by_ratio.emplace(found->second, &config);
  }
  return first_of(by_ratio, most);
}

ShapeLosses::ShapeLosses(ResultTable& table, const std::vector<Config>& variants)
    : space_(table.space()), device_(table.device()), fastest_us_(space_.shapes.size(), HUGE_VAL) {
  for (const Shape& shape : space_.shapes) places_.emplace_back(shape.size);
  for (const Config& config : variants) {
    const ResultTable::VariantResults& results = table.results_of(config);
    if (!results.is_sound()) continue;
    variants_.push_back(config);
    std::vector<Measured>& own = measured_.emplace_back();
    for (const size_t shape : results.known_sizes()) {
      const Verdict& verdict = *results.verdict_at(shape);
      if (verdict.disturbed) continue;
      const double time_us = verdict.status == Status::ok ? verdict.likely_time_us() : HUGE_VAL;
      own.push_back({shape, time_us});
      fastest_us_[shape] = std::min(fastest_us_[shape], time_us);
    }
  }
  for (Measured& known : measured_ | std::views::join)
    known.loss =
        std::isfinite(known.loss) ? shape_loss(known.loss, fastest_us_[known.shape]) : greatest_shape_loss;
  for (size_t shape = 0; shape < fastest_us_.size(); ++shape) {
    if (std::isfinite(fastest_us_[shape]) && space_.shapes[shape].use != Shape::Use::spare)
      timed_shapes_.push_back(shape);
  }
}

std::optional<ShapeLosses::Guess> ShapeLosses::guess(size_t variant, size_t shape) const {
  if (!is_valid_at(space_, variants_[variant], space_.size_at(shape), device_)) return std::nullopt;
  Guess nearest{0, 1000};
  for (const Measured& known : measured_[variant]) {
    const double distance = places_[shape].distance_to(places_[known.shape]);
    if (distance < nearest.distance) nearest = {known.loss, distance};
  }
  return nearest;
}

std::vector<Config> ShapeLosses::promising_at(size_t shape, size_t count) const {
  constexpr double doubt_per_doubling = 0.02;
  std::multimap<double, const Config*> by_hope;
  for (size_t variant = 0; variant < variants_.size(); ++variant) {
    if (const std::optional<Guess> near = guess(variant, shape))
      by_hope.emplace(std::min(near->loss, 1.0) - doubt_per_doubling * near->distance, &variants_[variant]);
  }
  return first_of(by_hope, count);
}

std::vector<std::vector<double>> ShapeLosses::likely_losses() const {
  constexpr double doubt_per_doubling = 0.01;
  std::vector<std::vector<double>> losses(variants_.size());
  for (size_t variant = 0; variant < variants_.size(); ++variant) {
    for (const size_t shape : timed_shapes_) {
      const Guess near = guess(variant, shape).value_or(Guess{greatest_shape_loss, 0});
      losses[variant].push_back(
          std::min(greatest_shape_loss, near.loss + doubt_per_doubling * near.distance));
    }
  }
  return losses;
}

std::set<Config> ShapeLosses::likely_rows(size_t count, size_t reserves) const {
  std::vector<std::vector<double>> losses = likely_losses();
  const std::vector<double> shares = shares_of(space_, timed_shapes_, fastest_us_);
  std::set<Config> chosen;
  for (const size_t most : {count, reserves}) {
    for (const size_t variant : ShapeCover(losses, shares).choose({.most_variants = most})) {
      chosen.insert(variants_[variant]);
      std::ranges::fill(losses[variant], greatest_shape_loss);
    }
  }
  return chosen;
}

std::set<Config> ShapeLosses::likely_best(size_t count) const {
  const std::vector<std::vector<double>> losses = likely_losses();
  std::multimap<double, const Config*> by_total;
  for (size_t variant = 0; variant < variants_.size(); ++variant) {
    if (std::ranges::count(losses[variant], greatest_shape_loss) == 0)
      by_total.emplace(std::reduce(losses[variant].begin(), losses[variant].end()), &variants_[variant]);
  }
  const std::vector<Config> configs = first_of(by_total, count);
  return {configs.begin(), configs.end()};
}

}  // namespace autotune
