#pragma once

#include "gpu/problem.hpp"
#include "gpu/runs.hpp"
#include "gpu/timer.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// Checks and times one variant, as the request's Sampling describes. Its scratch buffers get their fills,
/// and then any contents that `starting_state` returns for them. That is called again before each new attempt
/// with a wider tolerance. Throws KernelFailure if the variant fails.
Outcome sample_variant(Timer& timer, RunMaker& runs, Problem& problem, const Measure& request,
                       const std::function<const ScratchCopy&()>& starting_state,
                       const WorkerBackend::Announce& announce);

}  // namespace autotune
