#pragma once

#include <map>
#include <set>

#include "tuning/campaign.hpp"

namespace autotune {

/// A finalist at one of the tuned sizes.
struct Finalist {
  Config config;
  size_t size;
};

/// Checks finalists at sizes that were not tuned, and disqualifies those that fail.
class Vetting {
 public:
  explicit Vetting(Campaign& campaign) : campaign_(campaign) {}

  /// At ragged and tiny sizes near each entry's own, and at the space's `verify.sizes`.
  void check_nearby(const std::vector<Finalist>& entries);

  /// Whether the variant may be run at this size, and the result be compared with something.
  bool can_check(const Config& config, const Size& size) const;
  /// Disqualifies the variant if the result is a failure of its own, and returns whether it is a success.
  bool accept(const Result& result);

  /// Warns of the sizes at which the reference did not cope.
  void report();

 private:
  Campaign& campaign_;
  std::set<std::pair<Config, Size>> checked_;
  std::map<Size, std::string> beyond_the_reference_;
};

}  // namespace autotune
