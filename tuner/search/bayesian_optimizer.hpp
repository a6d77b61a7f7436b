#pragma once

#include "search/launch_features.hpp"
#include "search/scores.hpp"

namespace autotune {

/// What the optimizers of one search share: every variant that has been proposed, and its times.
struct SearchHistory {
  SearchHistory(const Domain& searched, uint64_t seed);

  struct Attempt {
    Config config;
    /// For each goal, as in Observation. Empty while the answer is outstanding.
    std::vector<std::optional<double>> times;
    bool is_runner_up = false;  ///< optimizers learn of these in bulk, when they rebuild their models
  };

  const Domain& domain;
  Random random;
  ParameterFeatures features;
  ResourceModel resources;
  std::vector<Attempt> attempts;
  ConfigMap<size_t> places;  ///< in `attempts`
};

/// Looks for the variant that is best for one goal, by expected improvement under a Gaussian process. The
/// number of points that it learns from and of candidates that it rates is bounded, so a proposal's cost
/// grows with neither the space nor the search.
class BayesianOptimizer {
 public:
  /// `size` is the tuned size at which the launch geometry is evaluated for the model's features.
  BayesianOptimizer(SearchHistory& history, size_t goal, size_t size, const PriorTimes& prior_times);

  enum class Among : uint8_t { all, compiled };
  /// Nothing if it sees no untried candidate, or no compiled one with a fair chance.
  std::optional<Config> propose(Among among);
  /// The most promising of the candidates that the last proposal passed over, the best last.
  std::vector<Config> runners_up(size_t most) const;

 private:
  /// The terms of a configuration's expected score before anything is measured.
  struct PriorMean {
    float irregularity = 0;
    float prior_score = 0;
  };
  struct Evidence {
    size_t attempt;
    PriorMean prior_mean;
  };
  struct Candidate {
    Config config;
    PriorMean prior_mean;
    bool is_tried = false;
    bool is_explored = false;  ///< its neighbours are in the pool
    double expected_improvement = 0;
  };

  std::optional<double> time_of(size_t attempt) const;
  std::optional<Config> opening();
  std::optional<Config> next_by_prior() const;
  std::optional<Config> climb(Among among);
  std::optional<Config> beside_leader() const;
  bool is_stale() const;
  void learn_new_results();
  void rebuild();
  std::vector<size_t> choose_evidence();
  void refit(const Matrix& points);
  Matrix describe(const std::vector<Config>& configs, std::vector<PriorMean>& prior_means);
  void offer(std::vector<Config> configs);
  void explore(const Config& config);
  std::vector<std::optional<float>> weigh_evidence(bool is_guided);
  float expectation(const PriorMean& prior_mean) const;
  void set_score_to_beat(const Vector& believed);
  void rate_candidates(size_t from);
  Candidate* best_candidate(Among among);

  SearchHistory& history_;
  size_t goal_;
  LaunchFeatures launches_;
  std::optional<PriorModel> prior_model_;
  Covariance covariance_;
  std::optional<Posterior> posterior_;
  std::vector<Evidence> evidence_;
  std::vector<Candidate> pool_;
  ConfigMap<size_t> pool_places_;
  size_t attempts_seen_ = 0;
  size_t most_evidence_ = 0;
  size_t answers_ = 0;
  size_t answers_at_rebuild_ = 0;
  size_t answers_at_fit_ = 0;
  size_t proposals_ = 0;
  size_t leader_ = 0;  ///< the best attempt
  float trust_ = 0;    ///< the weight of the prior model in this proposal
  ConfigSet guided_;
  size_t last_guided_ = 0;  ///< the last proposal that the prior model guided
  size_t guidance_gap_ = 0;
  bool aims_at_best_ = true;
  float score_to_beat_ = 0;
};

}  // namespace autotune
