#include "search/scores.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <numeric>

namespace autotune {
namespace {

std::vector<size_t> fastest_first(const std::vector<double>& times) {
  std::vector<size_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return times[i]; });
  return order;
}

std::vector<float> normal_scores(const std::vector<double>& times) {
  const std::vector<size_t> order = fastest_first(times);
  const auto count = static_cast<double>(times.size());
  std::vector<float> scores(times.size());
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && times[order[end]] == times[order[first]]) ++end;
    const double share = static_cast<double>(first + end) / 2 / count;
    for (size_t i = first; i < end; ++i)
      scores[order[i]] = static_cast<float>(-quantile(boost::math::normal(), share));
  }
  return scores;
}

}  // namespace

std::vector<float> scores_of(const std::vector<double>& times) {
  constexpr float rank_share = 0.25F;
  std::vector<float> scores = normal_scores(times);
  if (times.empty()) return scores;
  const double fastest = std::ranges::min(times);
  Vector speeds(times.size());
  std::ranges::transform(times, speeds.begin(), [&](double time) {
    return time == fastest ? 1 : static_cast<float>(fastest / time);
  });
  speeds.array() -= speeds.mean();
  speeds *= std::sqrt(static_cast<float>(times.size())) / std::max(speeds.norm(), 1e-6F);
  for (Eigen::Index i = 0; i < speeds.size(); ++i) scores[i] = std::lerp(speeds[i], scores[i], rank_share);
  return scores;
}

PriorModel::PriorModel(const PriorTimes& prior_times, const ParameterFeatures& features, Random& random) {
  constexpr size_t most_by_prior = 32;
  constexpr size_t most_examples = 128;
  std::vector<Config> configs;
  std::vector<double> times;
  for (const auto& [config, time] : prior_times) {
    configs.push_back(config);
    times.push_back(time);
  }
  const std::vector<float> scores = normal_scores(times);
  for (size_t i = 0; i < configs.size(); ++i) scores_.emplace(configs[i], scores[i]);

  std::vector<size_t> order = fastest_first(times);
  for (size_t i = 0; i < std::min(most_by_prior, order.size()) && std::isfinite(times[order[i]]); ++i)
    best_by_prior_.push_back(configs[order[i]]);
  std::shuffle(order.begin() + std::ssize(best_by_prior_), order.end(), random);
  order.resize(std::min(most_examples, order.size()));
  std::vector<Config> examples;
  Vector targets(order.size());
  for (const size_t i : order) {
    targets[std::ssize(examples)] = scores[i];
    examples.push_back(configs[i]);
  }
  regression_.emplace(Covariance(features.relevance()), features.of(examples), targets);
}

Vector PriorModel::of(std::span<const Config> configs, const Matrix& points) const {
  const bool knows_all = std::ranges::all_of(configs, [&](const Config& c) { return scores_.contains(c); });
  Vector result = knows_all ? Vector(configs.size()) : regression_->predict(points);
  for (Eigen::Index i = 0; i < result.size(); ++i) {
    if (const auto known = scores_.find(configs[i]); known != scores_.end()) result[i] = known->second;
  }
  return result;
}

}  // namespace autotune
