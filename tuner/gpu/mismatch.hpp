#pragma once

#include <optional>
#include <string>

#include "gpu/kernel_arguments.hpp"
#include "trial/workload.hpp"

namespace autotune {

/// A result that failed its check.
struct Mismatch {
  std::optional<size_t> buffer;  ///< nothing if the checker refused it
  Counter count = 0;
  WorstElement worst{};
  bool is_reordered = false;  ///< the buffer holds the right values in other places
};

/// Whether the worst element is so close that rounding is the likely cause.
bool looks_like_rounding(const Mismatch& mismatch, const Buffer& buffer);

/// One line: the worst element, and the remedy if the result may be right after all.
std::string describe(const Mismatch& mismatch, const Workload& workload);

}  // namespace autotune
