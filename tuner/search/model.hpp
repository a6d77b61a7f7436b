#pragma once

#include <cmath>

#include "search/uninformed.hpp"

namespace autotune {

struct SearchHistory;
class BayesianOptimizer;

/// How many variants in a row may bring no gain before a search without limits ends.
size_t patience_for(const Domain& domain);

/// About how long the GPU takes to screen a variant at one size.
double screening_seconds(double time_us);

/// The model-guided search. A goal is one time to minimise: there is one for each size, and with several
/// sizes one for their geometric mean. The goals take turns to propose, and all learn from every result.
class ModelSearch : public Strategy {
 public:
  ModelSearch(const Domain& domain, const SearchOptions& options, const std::vector<PriorTimes>& prior_times);
  ~ModelSearch() override;

  std::optional<Config> ask() override;
  void tell(const Config& config, const Observation& observation) override;
  size_t look_ahead() const override;

 private:
  struct Goal {
    std::unique_ptr<BayesianOptimizer> optimizer;
    double time_to_beat = HUGE_VAL;
    size_t asks = 0;
    size_t asks_at_last_gain = 0;
    std::vector<Config> runners_up{};  ///< of its last proposal, the best last
  };

  bool has_stalled(const Goal& goal) const;
  size_t extra_proposals() const;
  size_t window() const;
  void note_cost(const Config& config, const Observation& observation);
  std::optional<Config> ask_any(bool& is_runner_up);
  std::optional<Config> ask_compiled();

  std::unique_ptr<SearchHistory> history_;
  std::vector<Goal> goals_;
  RandomSearch fallback_;
  size_t jobs_;
  size_t window_;               ///< how many asks may wait for the compilers, apart from extra proposals
  double variant_seconds_ = 0;  ///< what the recent variants have cost the GPU or the compilers
  bool fills_idle_gpu_;
  std::optional<size_t> patience_;  ///< of each goal
  size_t turn_ = 0;
  size_t filler_turn_ = 0;
  ConfigSet outstanding_;
  ConfigSet outstanding_fillers_;
};

}  // namespace autotune
