#pragma once

#include "gpu/problem.hpp"
#include "gpu/timer.hpp"
#include "worker/bench.hpp"

namespace autotune {

/// Checks and times one variant on a problem, as Sampling describes. Throws KernelFailure if it fails.
Outcome sample_variant(const Stream& stream, Timer& timer, Problem& problem, const Measure& request,
                       const Bench::Announce& announce);

}  // namespace autotune
