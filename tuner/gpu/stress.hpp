#pragma once

#include "gpu/problem.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// Checks a variant on each draw of the inputs, with each kind of guard zone, and on dirty shared memory.
/// Scratch and `__device__` variables carry over from launch to launch. Throws KernelFailure if it fails,
/// with the change that brings the failure about.
void stress_variant(Problem& problem, const Launch& launch, const WorkerBackend::Announce& announce);

}  // namespace autotune
