#include "search/uninformed.hpp"

#include <algorithm>

namespace autotune {

std::optional<Config> ExhaustiveSearch::ask() {
  std::optional<Config> config = next();
  while (config && told_unasked_.erase(*config) > 0) config = next();
  if (config) outstanding_.insert(*config);
  return config;
}

void ExhaustiveSearch::tell(const Config& config, const Observation& /*observation*/) {
  if (outstanding_.erase(config) == 0) told_unasked_.insert(config);
}

std::optional<Config> ExhaustiveSearch::next() {
  if (upcoming_.empty() && !has_listed_all_) {
    // Each pass lists the space from its start and goes an eighth further than the last, so a vast space
    // costs only as much as is tried of it.
    const size_t skipped = listed_;
    const size_t end = skipped + std::max<size_t>(skipped / 8, 1 << 16);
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

std::optional<Config> RandomSearch::ask() {
  // So many repeats in a row mean that a sampled set, whose size may be unknown, is used up.
  constexpr size_t most_repeats = 10'000;
  for (size_t repeats = 0; shuffled_ || repeats <= most_repeats; ++repeats) {
    std::optional<Config> config = next();
    if (!config || seen_.insert(*config).second) return config;
  }
  return std::nullopt;
}

std::optional<Config> RandomSearch::next() {
  if (!shuffled_ && domain_.list() != nullptr) {
    shuffled_ = *domain_.list();
    std::ranges::shuffle(*shuffled_, random_);
  }
  if (!shuffled_) {
    std::vector<Config> drawn = domain_.draw(1, random_);
    if (drawn.empty()) return std::nullopt;
    return std::move(drawn.front());
  }
  if (shuffled_->empty()) return std::nullopt;
  Config config = std::move(shuffled_->back());
  shuffled_->pop_back();
  return config;
}

}  // namespace autotune
