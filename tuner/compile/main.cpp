// autotune-compiler: one process of the compile pool.
#include <sys/resource.h>

#include <cstdio>

#include "base/error.hpp"
#include "base/frame.hpp"
#include "compile/nvrtc.hpp"

int main() try {
  using namespace autotune;
  Parent parent;
  // The GPU worker needs a core at once whenever a kernel ends.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
  try {
    const Nvrtc nvrtc;
    Parent::send(encode(Nvrtc::toolkit()));
    while (const auto message = parent.receive()) {
      Parent::send(encode(nvrtc.compile(std::get<Program>(decode_compiler_message(*message)))));
    }
  } catch (const Error& error) {
    Parent::send(encode(CompilerFailure{error.exit_status(), error.what()}));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
