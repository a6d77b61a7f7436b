#pragma once

#include "trial/device.hpp"
#include "trial/trial.hpp"
#include "trial/workload.hpp"

namespace autotune {

/// How many blocks an SM holds at a time. 0 if not even one fits.
int64_t resident_blocks(const Geometry& geometry, const Resources& resources, const Device& device);

}  // namespace autotune
