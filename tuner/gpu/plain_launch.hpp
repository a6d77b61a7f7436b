#pragma once

#include "gpu/modules.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// Launches a variant once, as an application would, for a profiler, sanitizer or debugger to watch: on
/// buffers of their exact sizes, with no reference, gate or check. A profiler is told to look at nothing
/// else.
void launch_plainly(const Stream& stream, Modules& modules, const Workload& workload, const Launch& launch,
                    const WorkerBackend::Announce& announce);

/// Keeps the worker's own kernels out of a profile.
void pause_profiler();

}  // namespace autotune
