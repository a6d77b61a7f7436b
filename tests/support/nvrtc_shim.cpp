// Loaded before NVRTC. It crashes on any kernel whose name contains $CRASH_ON, which NVRTC cannot be made to
// do on purpose, and adds each program's log to the file $NVRTC_LOG. With $NVRTC_HAS_NO_ROOM, no file can
// grow from the first kernel on. With $HIDE_NVRTC, the machine seems to have no toolkit.
#include <dlfcn.h>
#include <nvrtc.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

nvrtcResult nvrtcAddNameExpression(nvrtcProgram prog, const char* const name_expression) {
  const char* victim = std::getenv("CRASH_ON");
  if (victim != nullptr && std::strstr(name_expression, victim) != nullptr) std::raise(SIGSEGV);
  const rlimit no_room{};
  if (std::getenv("NVRTC_HAS_NO_ROOM") != nullptr) setrlimit(RLIMIT_FSIZE, &no_room);
  return REAL(nvrtcAddNameExpression)(prog, name_expression);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char* log) {
  const nvrtcResult result = REAL(nvrtcGetProgramLog)(prog, log);
  if (const char* file = std::getenv("NVRTC_LOG")) std::ofstream(file, std::ios::app) << log;
  return result;
}

void* dlopen(const char* file, int mode) noexcept {
  const bool is_hidden =
      file != nullptr && std::getenv("HIDE_NVRTC") != nullptr && std::strstr(file, "libnvrtc") != nullptr;
  return is_hidden ? nullptr : REAL(dlopen)(file, mode);
}
