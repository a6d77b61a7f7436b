#pragma once

#include "compile/pool.hpp"
#include "tuning/timesheet.hpp"
#include "worker/supervisor.hpp"

namespace autotune {

/// The child processes of one command, which serve all its spaces.
struct Rig {
  Rig(int device, int jobs, bool fresh)
      : gpu(loop, device), compilers(loop, jobs, {default_cache_folder(), fresh}) {
    compilers.warm_up();
  }

  EventLoop loop;
  Supervisor gpu;
  CompilePool compilers;
  Timesheet timesheet{compilers, gpu};
};

}  // namespace autotune
