// Tells rounding from faults. An element's tolerance starts as narrow as it can be, and is widened only when
// a result is in doubt, since that takes further runs of the reference. It only ever widens, up to a fixed
// limit, so a verdict does not depend on which variants came before.
#pragma once

#include <functional>

#include "gpu/problem.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// Calls `attempt`, which admits a launch, checks it and reads the inspector, until it passes or rounding
/// cannot explain its mismatch. Returns that mismatch.
std::optional<Mismatch> find_mismatch(
    Problem& problem, const std::function<void()>& attempt,
    const WorkerBackend::Announce& announce = [](const Running& /*running*/) {});

}  // namespace autotune
