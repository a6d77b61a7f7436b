#pragma once

#include "compile/pool.hpp"
#include "measure/phase_timer.hpp"
#include "worker/supervisor.hpp"

namespace autotune {

/// The child processes of one command, which serve all its spaces.
struct ProcessPools {
  ProcessPools(int device, int jobs, bool fresh)
      : gpu(loop, device), compilers(loop, jobs, {default_cache_folder(), fresh}) {
    compilers.warm_up();
  }

  EventLoop loop;
  Supervisor gpu;
  CompilePool compilers;
  PhaseTimer phase_timer{compilers, gpu};
};

}  // namespace autotune
