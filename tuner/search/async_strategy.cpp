#include "search/async_strategy.hpp"

#include <utility>

#include "base/stopwatch.hpp"

namespace autotune {

void AsyncStrategy::tell(const Config& config, Observation observation) {
  news_.emplace_back(config, std::move(observation));
}

void AsyncStrategy::consult(size_t outstanding, size_t most) {
  if (is_thinking() || most == 0 || (news_.empty() && !may_have_more_)) return;
  thought_ = std::async(std::launch::async, &AsyncStrategy::think, this, std::exchange(news_, {}),
                        outstanding, most);
}

std::vector<Config> AsyncStrategy::collect(double wait_seconds) {
  if (!is_thinking() ||
      thought_.wait_for(std::chrono::duration<double>(wait_seconds)) != std::future_status::ready)
    return {};
  std::vector<Config> asked = thought_.get();
  may_have_more_ = !asked.empty();
  return asked;
}

std::vector<Config> AsyncStrategy::think(const News& news, size_t outstanding, size_t most) {
  for (const auto& [config, observation] : news) strategy_->tell(config, observation);
  // The first ask is not held back for long by the later ones.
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
