// The strategies that take no notice of times.
#pragma once

#include <deque>
#include <random>
#include <set>

#include "search/strategy.hpp"
#include "space/valid_set.hpp"

namespace autotune {

class BlindSearch : public Strategy {
 public:
  std::optional<Config> ask() final;
  void tell(const Config& config, const Observation& /*observation*/) final { seen_.insert(config); }
  size_t look_ahead() const final { return 8192; }

 private:
  /// May repeat itself. Nothing at the end.
  virtual std::optional<Config> next() = 0;

  std::set<Config> seen_;
};

/// In the file's order.
class ExhaustiveSearch : public BlindSearch {
 public:
  explicit ExhaustiveSearch(ValidSet valid) : valid_(std::move(valid)) {}

 private:
  std::optional<Config> next() override;

  ValidSet valid_;
  size_t listed_ = 0;
  bool has_listed_all_ = false;
  std::deque<Config> upcoming_;
};

class RandomSearch : public BlindSearch {
 public:
  RandomSearch(ValidSet valid, uint64_t seed);

 private:
  std::optional<Config> next() override;

  ValidSet valid_;
  std::mt19937_64 random_;
  std::optional<std::vector<Config>> shuffled_;  ///< of a set so small that sampling would repeat itself
};

}  // namespace autotune
