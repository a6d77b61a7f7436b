#pragma once

#include <future>

#include "search/strategy.hpp"

namespace autotune {

/// Runs a strategy on a thread of its own, so that the GPU gets work however long the strategy computes.
class AsyncStrategy {
 public:
  explicit AsyncStrategy(std::unique_ptr<Strategy> strategy) : strategy_(std::move(strategy)) {}

  void tell(const Config& config, Observation observation);
  /// Starts to compute at most `most` more proposals, unless that is under way, or no result has come since
  /// the last.
  void request_proposals(size_t outstanding, size_t most);
  bool is_computing() const { return proposals_.valid(); }
  /// The proposals, if they are ready within the wait.
  std::vector<Config> collect(double wait_seconds);

 private:
  using Observations = std::vector<std::pair<Config, Observation>>;
  std::vector<Config> propose(const Observations& observations, size_t outstanding, size_t most);

  std::unique_ptr<Strategy> strategy_;
  Observations observations_;
  bool may_have_more_ = true;
  std::future<std::vector<Config>> proposals_;  ///< last, since its destructor waits for the thread
};

}  // namespace autotune
