#pragma once

#include "gpu/timer.hpp"
#include "trial/outcome.hpp"

namespace autotune {

/// Measures the GPU's peak read bandwidth and FP32 rate, and the time of an empty launch, in about 10 ms.
/// Data sheets would not do: no kernel reaches their figures, and they do not reflect a MIG slice or a
/// lowered clock.
Ceilings measure_ceilings(const Stream& stream, Timer& timer, const Device& device);

}  // namespace autotune
