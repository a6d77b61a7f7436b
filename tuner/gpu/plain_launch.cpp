#include "gpu/plain_launch.hpp"

#include "gpu/routine.hpp"

namespace autotune {
namespace {

/// Calls cuProfilerStart or cuProfilerStop by name, since some toolkits lack the header that declares them.
void tell_profiler(const char* function) { reinterpret_cast<CUresult (*)()>(driver_symbol(function))(); }

}  // namespace

void pause_profiler() { tell_profiler("cuProfilerStop"); }

void launch_plainly(const Stream& stream, Modules& modules, const Workload& workload, const Launch& launch,
                    const WorkerBackend::Announce& announce) {
  Buffers buffers(stream, modules, workload, Guarding::none);
  buffers.allocate(launch.allocations);
  buffers.fill_inputs(0);
  const Routine routine(stream, modules, buffers, launch);
  routine.write_symbols();
  stream.synchronize();
  announce({1});
  tell_profiler("cuProfilerStart");
  routine.run();
  stream.synchronize();
  pause_profiler();
}

}  // namespace autotune
