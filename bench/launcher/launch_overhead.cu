// The host time that tuned::reduce::launch adds to the same launch made directly.
// launch_overhead.py builds and runs it.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "reduce.cuh"
#include "tuned/reduce.cuh"

namespace {

constexpr int rounds = 4000;
constexpr int batch = 32;  // too few to fill the stream's queue, so no launch waits for the GPU
constexpr long long elements = 1 << 12;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

template <class T>
T* zeroed(std::size_t bytes) {
  T* data = nullptr;
  check(cudaMalloc(&data, bytes));
  check(cudaMemset(data, 0, bytes));
  return data;
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

template <class Launch>
double nanoseconds_per_launch(const Launch& launch) {
  check(cudaDeviceSynchronize());
  check(launch(-1));  // wakes the stream
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < batch; ++i) check(launch(i));
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / batch;
}

/// The two take turns to go first, and are compared round by round, so that drift cancels.
template <class Direct, class Tuned>
void compare(const char* label, const Direct& direct, const Tuned& generated) {
  std::vector<double> direct_times;
  std::vector<double> added;
  for (int round = 0; round < rounds; ++round) {
    const double before = round % 2 == 0 ? nanoseconds_per_launch(generated) : 0;
    direct_times.push_back(nanoseconds_per_launch(direct));
    added.push_back((round % 2 == 0 ? before : nanoseconds_per_launch(generated)) - direct_times.back());
  }
  std::printf("%-20s direct %6.0f ns, launch adds %5.1f ns\n", label, median(direct_times), median(added));
}

}  // namespace

int main() {
  const auto scratch = tuned::reduce::scratch_bytes(elements);
  const float* in = zeroed<float>(elements * sizeof(float));
  auto* out = zeroed<float>(sizeof(float));
  float* partials = nullptr;
  unsigned* ticket = nullptr;
  check(cudaMalloc(&partials, scratch.partials));
  check(cudaMalloc(&ticket, scratch.ticket));
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(tuned::reduce::init_scratch(partials, ticket, elements, stream));

  tuned::LaunchShape shape{};
  check(tuned::reduce::dispatch(elements, [&](auto, const tuned::LaunchShape& chosen) { shape = chosen; }));
  cudaLaunchAttribute carveout{};
  carveout.id = cudaLaunchAttributePreferredSharedMemoryCarveout;
  carveout.val.sharedMemCarveout = shape.carveout;
  const cudaLaunchConfig_t config{shape.grid, shape.block, shape.shared_bytes,
                                  stream,     &carveout,   shape.carveout < 0 ? 0U : 1U};

  const auto direct = [&](long long n) {
    // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): CUDA takes arguments by address
    void* arguments[] = {&in, &out, &partials, &ticket, &n};
    return cudaLaunchKernelExC(&config, shape.kernel, arguments);
  };
  compare(
      "one size", [&](int) { return direct(elements); },
      [&](int) { return tuned::reduce::launch(in, out, partials, ticket, elements, stream); });
  // One element less gives the same row and grid, but cannot reuse the last launch's plan.
  compare(
      "a new size each time", [&](int i) { return direct(elements - (i & 1)); },
      [&](int i) { return tuned::reduce::launch(in, out, partials, ticket, elements - (i & 1), stream); });
}
