// The strategies that take no notice of times.
#pragma once

#include <deque>

#include "search/strategy.hpp"

namespace autotune {

class BlindSearch : public Strategy {
 public:
  std::optional<Config> ask() final;
  void tell(const Config& config, const Observation& /*observation*/) final { seen_.insert(config); }
  size_t look_ahead() const final { return 8192; }

 protected:
  /// How often next() has repeated itself during this ask.
  size_t repeats() const { return repeats_; }

 private:
  /// May repeat itself. Nothing at the end.
  virtual std::optional<Config> next() = 0;

  ConfigSet seen_;
  size_t repeats_ = 0;
};

/// In the file's order.
class ExhaustiveSearch : public BlindSearch {
 public:
  explicit ExhaustiveSearch(const Domain& domain) : domain_(domain) {}

 private:
  std::optional<Config> next() override;

  const Domain& domain_;
  size_t listed_ = 0;
  bool has_listed_all_ = false;
  std::deque<Config> upcoming_;
};

class RandomSearch : public BlindSearch {
 public:
  RandomSearch(const Domain& domain, uint64_t seed);

 private:
  std::optional<Config> next() override;

  const Domain& domain_;
  Random random_;
  std::optional<std::vector<Config>> shuffled_;  ///< of a set so small that sampling would repeat itself
};

}  // namespace autotune
