#include "worker/watcher.hpp"

#include <array>
#include <cstdlib>
#include <fstream>
#include <utility>

namespace autotune {

std::string watching_tool() {
  // NVIDIA's tools set these environment variables in the processes that they start.
  constexpr std::array signs{std::pair{"NV_SANITIZER_INJECTION_PORT_BASE", "compute-sanitizer"},
                             std::pair{"NV_NSIGHT_INJECTION_PORT_BASE", "ncu"},
                             std::pair{"NSYS_PROFILING_SESSION_ID", "nsys"}};
  for (const auto& [variable, tool] : signs) {
    if (std::getenv(variable) != nullptr) return tool;
  }
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "TracerPid:") return status >> word && word != "0" ? "a debugger" : "";
  }
  return {};
}

}  // namespace autotune
