#include "search/blind.hpp"

#include <algorithm>
#include <cmath>

namespace autotune {

std::optional<Config> BlindSearch::ask() {
  std::optional<Config> config = next();
  while (config && !seen_.insert(*config).second) config = next();
  return config;
}

std::optional<Config> ExhaustiveSearch::next() {
  if (upcoming_.empty() && !has_listed_all_) {
    // Each listing starts over and goes twice as far, so a vast space costs only what is used of it.
    const size_t skipped = listed_;
    const size_t end = std::max<size_t>(2 * skipped, 1 << 16);
    listed_ = 0;
    valid_.for_each([&](const Config& config) {
      if (++listed_ > skipped) upcoming_.push_back(config);
      return listed_ < end;
    });
    has_listed_all_ = listed_ < end;
  }
  if (upcoming_.empty()) return std::nullopt;
  Config config = std::move(upcoming_.front());
  upcoming_.pop_front();
  return config;
}

RandomSearch::RandomSearch(ValidSet valid, uint64_t seed) : valid_(std::move(valid)), random_(seed) {
  constexpr double most_listed = 500'000;
  if (valid_.count_if_quick().value_or(HUGE_VAL) > most_listed) return;
  shuffled_.emplace();
  valid_.for_each([&](const Config& config) {
    shuffled_->push_back(config);
    return true;
  });
  std::ranges::shuffle(*shuffled_, random_);
}

std::optional<Config> RandomSearch::next() {
  if (!shuffled_) return valid_.sample(random_);
  if (shuffled_->empty()) return std::nullopt;
  Config config = std::move(shuffled_->back());
  shuffled_->pop_back();
  return config;
}

}  // namespace autotune
