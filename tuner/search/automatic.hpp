// `auto`: exhaustive when that is quick, and else the model.
#pragma once

#include "base/stopwatch.hpp"
#include "search/uninformed.hpp"

namespace autotune {

/// Whether the model would try most of the space anyway, and no limit stands in the way.
bool is_too_small_to_model(const Domain& domain, const SearchOptions& options);
/// Whether trying everything is allowed, and is quick if variants turn out to be cheap.
bool may_prove_quick(const Domain& domain, const SearchOptions& options);

/// Starts with the model's proposals, which an exhaustive search would try in any case. It switches to that
/// search once their costs show that all the rest is quick to try.
class AutomaticSearch : public Strategy {
 public:
  AutomaticSearch(const Domain& domain, SearchOptions options, std::unique_ptr<Strategy> model);

  std::optional<Config> ask() override;
  void tell(const Config& config, const Observation& observation) override;
  size_t look_ahead() const override { return model_ ? model_->look_ahead() : exhaustive_.look_ahead(); }

 private:
  bool rest_is_quick() const;

  const Domain& domain_;
  SearchOptions options_;
  std::unique_ptr<Strategy> model_;  ///< until the rest is found to be quick
  ExhaustiveSearch exhaustive_;
  Stopwatch since_start_;
  ConfigSet uncompiled_;
  double told_ = 0;
  double answered_ = 0;  ///< of this run's asks
  bool has_asked_ = false;
  double gpu_seconds_ = 0;  ///< of all that were told
  double compile_seconds_ = 0;
};

}  // namespace autotune
