#pragma once

#include <future>

#include "search/strategy.hpp"

namespace autotune {

/// Runs a strategy on a thread of its own, so that the GPU is fed however long it thinks.
class AsyncStrategy {
 public:
  explicit AsyncStrategy(std::unique_ptr<Strategy> strategy) : strategy_(std::move(strategy)) {}

  void tell(const Config& config, Observation observation);
  /// Sets it thinking of at most `most` more variants, unless it is already, or has nothing new to go on.
  void consult(size_t outstanding, size_t most);
  bool is_thinking() const { return thought_.valid(); }
  /// What it has thought of, if it is done within the wait.
  std::vector<Config> collect(double wait_seconds);

 private:
  using News = std::vector<std::pair<Config, Observation>>;
  std::vector<Config> think(const News& news, size_t outstanding, size_t most);

  std::unique_ptr<Strategy> strategy_;
  News news_;
  bool may_have_more_ = true;
  std::future<std::vector<Config>> thought_;  ///< last, since its destructor waits for the thread
};

}  // namespace autotune
