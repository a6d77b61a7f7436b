#pragma once

#include <optional>
#include <string>

#include "gpu/kernel_arguments.hpp"
#include "trial/workload.hpp"

namespace autotune {

/// A result that failed its check.
struct Mismatch {
  std::optional<size_t> buffer;  ///< empty if the space's checker rejected the results
  Counter count = 0;
  WorstElement worst{};
  bool is_reordered = false;  ///< the buffer holds the expected values, in another order
};

/// Whether the worst element is so close that rounding is the likely cause.
bool looks_like_rounding(const Mismatch& mismatch, const Buffer& buffer);

/// A one-line message: the worst element, and what to change in the space if the result may be correct after
/// all.
std::string describe(const Mismatch& mismatch, const Workload& workload);

}  // namespace autotune
