// autotune-worker DEVICE [REQUESTS]: the only process that touches the GPU.
#include <cstdlib>

#include "gpu/cuda_backend.hpp"
#include "gpu/plain_launch.hpp"
#include "worker/watcher.hpp"

int main(int count, char** arguments) {
  using namespace autotune;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the supervisor wrote it
  const int ordinal = count > 1 ? std::atoi(arguments[1]) : 0;
  // One stream needs one connection, and each costs time when the context is made.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 1);
  // A launch that waits for its kernel would wait for ever behind a gate.
  unsetenv("CUDA_LAUNCH_BLOCKING");
  GpuInfo gpu;
  const auto greet = [&] { return gpu = describe_gpu(ordinal); };
  const auto open = [&] {
    open_context(ordinal);
    if (!watching_tool().empty()) pause_profiler();
    return std::make_unique<CudaBackend>(ordinal, gpu);
  };
  if (count <= 2) return serve(greet, open);
  return replay(arguments[2], [&] {
    greet();
    return open();
  });
}
