#include "search/async_strategy.hpp"

#include <utility>

#include "base/stopwatch.hpp"

namespace autotune {

void AsyncStrategy::tell(const Config& config, Observation observation) {
  observations_.emplace_back(config, std::move(observation));
}

void AsyncStrategy::request_proposals(size_t outstanding, size_t most) {
  if (is_computing() || most == 0 || (observations_.empty() && !may_have_more_)) return;
  proposals_ = std::async(std::launch::async, &AsyncStrategy::propose, this, std::exchange(observations_, {}),
                          outstanding, most);
}

std::vector<Config> AsyncStrategy::collect(double wait_seconds) {
  if (!is_computing() ||
      proposals_.wait_for(std::chrono::duration<double>(wait_seconds)) != std::future_status::ready)
    return {};
  std::vector<Config> asked = proposals_.get();
  may_have_more_ = !asked.empty();
  return asked;
}

std::vector<Config> AsyncStrategy::propose(const Observations& observations, size_t outstanding,
                                           size_t most) {
  for (const auto& [config, observation] : observations) strategy_->tell(config, observation);
  // The first proposal must not wait long for the later ones.
  constexpr double longest_hold_seconds = 0.02;
  std::vector<Config> asked;
  Stopwatch held;
  while (asked.size() < most && outstanding + asked.size() < strategy_->look_ahead() &&
         (asked.empty() || held.seconds() < longest_hold_seconds)) {
    std::optional<Config> config = strategy_->ask();
    if (!config) break;
    if (asked.empty()) held.restart();
    asked.push_back(std::move(*config));
  }
  return asked;
}

}  // namespace autotune
