#pragma once

#include "gpu/problem.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// Checks a variant on each draw of the inputs, with each kind of guard zone, and with shared memory and
/// registers filled with patterns beforehand. Scratch and `__device__` variables carry over from launch to
/// launch. Throws KernelFailure if it fails; the message names the condition that causes the failure.
void stress_variant(Problem& problem, const Launch& launch, const WorkerBackend::Announce& announce);

}  // namespace autotune
