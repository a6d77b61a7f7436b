// The strategies that take no notice of times.
#pragma once

#include <deque>

#include "search/strategy.hpp"

namespace autotune {

/// A strategy whose proposals do not depend on the times.
class UninformedSearch : public Strategy {
 public:
  size_t look_ahead() const final { return 8192; }
};

/// Tries the variants in the order of the space's file. It keeps no list of those that it has tried.
class ExhaustiveSearch : public UninformedSearch {
 public:
  explicit ExhaustiveSearch(const Domain& domain) : domain_(domain) {}

  std::optional<Config> ask() override;
  void tell(const Config& config, const Observation& observation) override;

 private:
  std::optional<Config> next();

  const Domain& domain_;
  size_t listed_ = 0;
  bool has_listed_all_ = false;
  std::deque<Config> upcoming_;
  ConfigSet outstanding_;
  ConfigSet told_unasked_;
};

class RandomSearch : public UninformedSearch {
 public:
  RandomSearch(const Domain& domain, uint64_t seed);

  std::optional<Config> ask() override;
  void tell(const Config& config, const Observation& /*observation*/) override { seen_.insert(config); }

 private:
  /// A random variant, which may be one that came before. Nothing once all have come.
  std::optional<Config> next();

  const Domain& domain_;
  Random random_;
  ConfigSet seen_;
  std::optional<std::vector<Config>> shuffled_;  ///< of a set so small that sampling would repeat itself
};

}  // namespace autotune
