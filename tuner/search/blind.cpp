#include "search/blind.hpp"

#include <algorithm>

namespace autotune {

std::optional<Config> BlindSearch::ask() {
  for (repeats_ = 0;; ++repeats_) {
    std::optional<Config> config = next();
    if (!config || seen_.insert(*config).second) return config;
  }
}

std::optional<Config> ExhaustiveSearch::next() {
  if (upcoming_.empty() && !has_listed_all_) {
    // Each listing starts over and goes twice as far, so a vast space costs only what is used of it.
    const size_t skipped = listed_;
    const size_t end = std::max<size_t>(2 * skipped, 1 << 16);
    listed_ = 0;
    domain_.for_each([&](const Config& config) {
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

RandomSearch::RandomSearch(const Domain& domain, uint64_t seed) : domain_(domain), random_(seed) {}

std::optional<Config> RandomSearch::next() {
  if (!shuffled_ && domain_.list() != nullptr) {
    shuffled_ = *domain_.list();
    std::ranges::shuffle(*shuffled_, random_);
  }
  if (!shuffled_) {
    std::vector<Config> drawn = domain_.draw(1, random_);
    // So many repeats in a row mean that the set, whose size may be unknown, is used up.
    constexpr size_t most_repeats = 10'000;
    if (drawn.empty() || repeats() > most_repeats) return std::nullopt;
    return std::move(drawn.front());
  }
  if (shuffled_->empty()) return std::nullopt;
  Config config = std::move(shuffled_->back());
  shuffled_->pop_back();
  return config;
}

}  // namespace autotune
