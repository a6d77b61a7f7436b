// autotune-compiler: one process of the compile pool.
#include <sys/resource.h>
#include <sys/time.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/error.hpp"
#include "base/frame.hpp"
#include "compile/inputs.hpp"
#include "compile/nvcc.hpp"
#include "compile/nvrtc.hpp"

namespace autotune {
namespace {

void limit_processor_time(double seconds) {
  const auto microseconds = static_cast<int64_t>(std::clamp(seconds, 1e-3, 1e7) * 1e6);
  const itimerval limit{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

void add_absent_files(OpenedFiles& files, const Unit& unit) {
  if (unit.source.empty()) return;
  std::error_code ignored;
  for (const fs::path& path : paths_that_hide(files.user_files, unit.source, unit.options)) {
    if (!fs::exists(path, ignored)) files.absent_files.push_back(path);
  }
}

CompilerMessage answer(CompilerBackend& compiler, const Build& build) try {
  limit_processor_time(HUGE_VAL);
  compiler.prepare(build);
  limit_processor_time(build.processor_seconds);
  CompilerMessage result = compiler.compile(build);
  if (auto* built = std::get_if<Built>(&result)) add_absent_files(built->files, build.program.unit);
  if (auto* rejected = std::get_if<Rejected>(&result); rejected != nullptr && rejected->files)
    add_absent_files(*rejected->files, build.program.unit);
  return result;
} catch (const Error& error) {
  return CompilerFailure{error.exit_status(), error.what()};
}

}  // namespace
}  // namespace autotune

int main() try {
  using namespace autotune;
  Parent parent;
  // Lower the priority, since the GPU worker needs a core as soon as a kernel ends.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
  Nvrtc nvrtc;
  Nvcc nvcc;
  Parent::send(encode(nvrtc.toolkit()));
  while (const auto message = parent.receive()) {
    const auto build = std::get<Build>(decode_compiler_message(*message));
    Parent::send(
        encode(build.program.unit.compiler == Compiler::nvcc ? answer(nvcc, build) : answer(nvrtc, build)));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
