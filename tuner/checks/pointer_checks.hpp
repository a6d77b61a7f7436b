// The tuner's buffers are aligned as cudaMalloc aligns, and have room around them. A caller's need not be so.
#pragma once

#include "measure/measurement_queue.hpp"

namespace autotune {

/// The extra alignment that a variant's pointers need, and any access that it makes outside a buffer.
struct PointerNeeds {
  Settings alignments;  ///< in bytes, of the pointers that need more than the space promises
  /// A size at which it touches memory outside a buffer, even if nothing comes of that, and the failure.
  std::optional<std::pair<Size, Outcome>> stray_access;
};

/// Runs a variant that is right at these sizes with each pointer aligned only as far as the space promises,
/// and then with its buffers against unmapped addresses. Unless `is_exact`, once one pointer needs more, it
/// and all later ones are taken to need 16 bytes, which saves a crash for each.
PointerNeeds check_pointers(MeasurementQueue& queue, const Space& space, const Device& device,
                            const Config& config, const std::vector<Size>& sizes, bool is_exact);

}  // namespace autotune
