#pragma once

#include "gpu/modules.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// Launches a variant once, as an application would, for a profiler, sanitizer or debugger to watch. The
/// buffers have their exact sizes, and there is no reference, Timer::Gate or check. Profiling is enabled only
/// for this launch.
void launch_plainly(const Stream& stream, Modules& modules, const Workload& workload, const Launch& launch,
                    const WorkerBackend::Announce& announce);

/// Keeps the worker's own kernels out of a profile.
void pause_profiler();

}  // namespace autotune
