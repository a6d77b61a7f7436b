#pragma once

#include "search/features.hpp"
#include "search/strategy.hpp"

namespace autotune {

/// What the model learns in place of times, which have a tail of slow variants and failures: a blend of
/// standardised speeds, which keep near-ties close, and the normal scores of the ranks, which still tell slow
/// variants apart. Higher is faster.
std::vector<float> scores_of(const std::vector<double>& times);

/// Predicts each configuration's score from prior times, also where those do not include it.
class PriorModel {
 public:
  PriorModel(const PriorTimes& prior_times, const ParameterFeatures& features, Random& random);

  /// `points` are the configurations' ParameterFeatures.
  Vector of(std::span<const Config> configs, const Matrix& points) const;
  /// The best first.
  const std::vector<Config>& best_by_prior() const { return best_by_prior_; }

 private:
  ConfigMap<float> scores_;
  std::vector<Config> best_by_prior_;
  std::optional<Regression> regression_;
};

}  // namespace autotune
