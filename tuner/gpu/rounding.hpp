// Distinguishes rounding errors from wrong results. An element's tolerance starts at its narrowest. It is
// widened only when a result fails, since that takes more runs of the reference. It never narrows, and has a
// fixed upper limit, so a variant's verdict does not depend on which variants came before.
#pragma once

#include <functional>

#include "gpu/problem.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// `attempt` must bind a launch, check it and call Inspector::read(). It is repeated, with a wider tolerance
/// each time, until it passes or rounding cannot explain its mismatch. Returns that mismatch, if any.
std::optional<Mismatch> find_mismatch(
    Problem& problem, const std::function<void()>& attempt,
    const WorkerBackend::Announce& announce = [](const Running& /*running*/) {});

}  // namespace autotune
