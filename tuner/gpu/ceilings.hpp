#pragma once

#include "gpu/timer.hpp"
#include "trial/outcome.hpp"

namespace autotune {

/// Times the worker's own kernels, in about 10 ms. Data sheets were rejected: no kernel reaches their
/// figures, and they know nothing of a MIG slice or a lowered clock.
Ceilings measure_ceilings(const Stream& stream, Timer& timer, const Device& device);

}  // namespace autotune
