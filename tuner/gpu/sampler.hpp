#pragma once

#include "gpu/problem.hpp"
#include "gpu/timer.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// Checks and times one variant, as the request's Sampling describes. Its scratch buffers get their fills,
/// and then any contents that `scratch` has for them. Throws KernelFailure if it fails.
Outcome sample_variant(Timer& timer, Problem& problem, const Measure& request, const ScratchCopy& scratch,
                       const WorkerBackend::Announce& announce);

}  // namespace autotune
