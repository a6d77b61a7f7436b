#pragma once

#include "measure/measurement_queue.hpp"

namespace autotune {

/// Throws InputError if untouched buffers, or the results for other inputs, would pass the check at every
/// tuned size. The default must have been measured.
void require_checks_that_can_fail(MeasurementQueue& queue);

}  // namespace autotune
