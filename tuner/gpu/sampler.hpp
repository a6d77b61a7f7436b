#pragma once

#include "gpu/problem.hpp"
#include "gpu/timer.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// Checks and times one variant on a problem, as Sampling describes. Its scratch starts with `scratch` on top
/// of the fills. Throws KernelFailure if it fails.
Outcome sample_variant(Timer& timer, Problem& problem, const Measure& request, const ScratchCopy& scratch,
                       const WorkerBackend::Announce& announce);

}  // namespace autotune
