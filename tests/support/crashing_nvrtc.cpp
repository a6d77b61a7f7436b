// NVRTC cannot be made to crash on purpose, so this library, loaded before it, does: on any kernel whose name
// contains $CRASH_ON.
#include <dlfcn.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

// NOLINTNEXTLINE(readability-identifier-naming): the name is NVRTC's
extern "C" int nvrtcAddNameExpression(void* program, const char* name) {
  const char* victim = std::getenv("CRASH_ON");
  if (victim != nullptr && std::strstr(name, victim) != nullptr) std::raise(SIGSEGV);
  return reinterpret_cast<int (*)(void*, const char*)>(dlsym(RTLD_NEXT, "nvrtcAddNameExpression"))(program,
                                                                                                   name);
}
