#include "selection/shape_cover.hpp"

#include <algorithm>
#include <cmath>

namespace autotune {

double shape_loss(double time_us, double fastest_us) {
  return std::clamp(std::log(time_us / fastest_us), 0.0, greatest_shape_loss * 0.99);
}

std::vector<double> shares_of(const Space& space, const std::vector<size_t>& shapes,
                              const std::vector<double>& fastest_us) {
  double all_weight = 1e-300;
  double all_time = 1e-300;
  for (const size_t shape : shapes) {
    all_weight += space.shapes[shape].weight;
    all_time += space.shapes[shape].weight * fastest_us[shape];
  }
  std::vector<double> shares;
  for (const size_t shape : shapes) {
    const double weight = space.shapes[shape].weight;
    shares.push_back(space.is_traffic ? (weight / all_weight + weight * fastest_us[shape] / all_time) / 2
                                      : weight / all_weight);
  }
  return shares;
}

ShapeCover::ShapeCover(const std::vector<std::vector<double>>& losses, const std::vector<double>& shares) {
  const auto penalties_of = [&](std::vector<double> values) {
    for (size_t shape = 0; shape < values.size(); ++shape)
      values[shape] *= shares[shape] + 2 * values[shape] / static_cast<double>(values.size());
    return values;
  };
  std::ranges::transform(losses, std::back_inserter(penalties_), penalties_of);
  unserved_ = penalties_of(std::vector(shares.size(), greatest_shape_loss));
}

std::optional<size_t> ShapeCover::best_addition(std::vector<size_t> chosen, const Limits& limits) const {
  std::vector<double> now = limits.always_there ? penalties_[*limits.always_there] : unserved_;
  for (const size_t variant : chosen)
    std::ranges::transform(now, penalties_[variant], now.begin(),
                           [](double a, double b) { return std::min(a, b); });
  std::optional<size_t> best;
  double greatest_gain = std::max(limits.least_gain, 1e-9);
  chosen.emplace_back();
  for (size_t variant = 0; variant < penalties_.size(); ++variant) {
    double gain = 0;
    for (size_t shape = 0; shape < now.size(); ++shape)
      gain += std::max(0.0, now[shape] - penalties_[variant][shape]);
    chosen.back() = variant;
    if (gain > greatest_gain && (!limits.allows || limits.allows(chosen)))
      std::tie(best, greatest_gain) = std::pair(variant, gain);
  }
  return best;
}

std::vector<size_t> ShapeCover::choose(const Limits& limits) const {
  constexpr int passes = 4;
  std::vector<size_t> chosen;
  const auto fill = [&] {
    while (chosen.size() < limits.most_variants) {
      const std::optional<size_t> next = best_addition(chosen, limits);
      if (!next) return;
      chosen.push_back(*next);
    }
  };
  fill();
  for (size_t turns = passes * chosen.size(); turns > 0 && !chosen.empty(); --turns) {
    chosen.erase(chosen.begin());
    fill();
  }
  return chosen;
}

}  // namespace autotune
