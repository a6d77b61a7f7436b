// A caller keeps one scratch for all sizes, and a launcher's kernels share their `__device__` variables. So
// each row must work on what any other has left there.
#pragma once

#include "checks/size_limits.hpp"

namespace autotune {

/// What check_shared_state() found.
struct SharedStateFindings {
  bool needs_filled_scratch = false;  ///< the rows are right only if the scratch is filled before each launch
  std::optional<Result> failure;      ///< of a row that filling does not help
};

/// Launches each variant after each variant, itself included, at the first, middle and last of their sizes.
/// Filling the scratch does not excuse a variant that breaks its own next launch where the default does not,
/// since a program that launches `best` by itself would not know to fill it.
SharedStateFindings check_shared_state(MeasurementQueue& queue, const SizesByVariant& variants,
                                       const Config& default_config);

}  // namespace autotune
