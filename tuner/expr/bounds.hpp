// Interval arithmetic, by which a search skips a partial configuration that no remaining values can make
// valid.
#pragma once

#include <span>

#include "expr/term.hpp"

namespace autotune {

/// Encloses every result that is not an error.
struct Bounds {
  int64_t low = 0;
  int64_t high = 0;
  bool may_fail = false;

  bool includes(int64_t value) const { return low <= value && value <= high; }
  bool may_hold() const { return low != 0 || high != 0; }
};

Bounds bounds_of(const Term& term, std::span<const Bounds> slots);

}  // namespace autotune
