#pragma once

#include "trial/device.hpp"
#include "trial/trial.hpp"
#include "trial/workload.hpp"

namespace autotune {

/// How many blocks an SM holds at a time, by NVIDIA's occupancy calculator; 0 if not even one fits. It takes
/// the launch's `cache` and `carveout` into account, unless the GPU is newer than the calculator.
int64_t resident_blocks(const Geometry& geometry, const Resources& resources, const Device& device);

}  // namespace autotune
