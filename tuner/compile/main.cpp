// autotune-compiler: one process of the compile pool.
#include <sys/resource.h>
#include <sys/time.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/error.hpp"
#include "base/frame.hpp"
#include "compile/nvrtc.hpp"

namespace {

void limit_processor_time(double seconds) {
  const auto microseconds = static_cast<int64_t>(std::clamp(seconds, 1e-3, 1e7) * 1e6);
  const itimerval limit{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

}  // namespace

int main() try {
  using namespace autotune;
  Parent parent;
  // The GPU worker needs a core at once whenever a kernel ends.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
  try {
    Nvrtc nvrtc;
    Parent::send(encode(Nvrtc::toolkit()));
    while (const auto message = parent.receive()) {
      const auto build = std::get<Build>(decode_compiler_message(*message));
      if (!build.precompile_in.empty()) {
        limit_processor_time(HUGE_VAL);  // the program is not to blame for this time
        nvrtc.precompile(build.program.unit, build.precompile_in);
      }
      limit_processor_time(build.processor_seconds);
      Parent::send(encode(nvrtc.compile(build.program, build.wants_ptx)));
    }
  } catch (const Error& error) {
    Parent::send(encode(CompilerFailure{error.exit_status(), error.what()}));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
