// autotune-worker DEVICE [REQUESTS]: the only process that touches the GPU.
#include <cstdlib>

#include "gpu/cuda_backend.hpp"
#include "gpu/plain_launch.hpp"
#include "worker/watcher.hpp"

int main(int count, char** arguments) {
  using namespace autotune;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): autotune itself passes this number
  const int ordinal = count > 1 ? std::atoi(arguments[1]) : 0;
  // The worker's single stream needs only one connection to the GPU, and each further one slows the creation
  // of the context.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 1);
  // A blocking launch would deadlock while a Timer::Gate holds the stream.
  unsetenv("CUDA_LAUNCH_BLOCKING");
  GpuInfo gpu;
  const auto greet = [&] { return gpu = describe_gpu(ordinal); };
  const auto open = [&] {
    open_context(ordinal);
    if (!watching_tool().empty()) pause_profiler();
    return std::make_unique<CudaBackend>(ordinal, gpu);
  };
  if (count <= 2) return serve(greet, open);
  return run_saved_requests(arguments[2], [&] {
    greet();
    return open();
  });
}
