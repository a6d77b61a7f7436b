// The launchers of CudaProject on a real GPU. On one that is not a Hopper, they take the defaults.
#include <algorithm>
#include <cassert>
#include <thread>
#include <vector>

#include "expect.hpp"
#include "mark.cuh"
#include "stamp.cuh"
#include "tuned/mark.cuh"
#include "tuned/stamp.cuh"

static_assert(BLOCK == 7, "the headers leave a kernel's macros as they were");
static_assert(tuned::stamp::f16::best.block == 128);

cudaError_t stamp_from_other_unit(int* out, long long n);

namespace {

constexpr int sizes[] = {1 << 20, 1000, 8192};

template <class T>
struct Output {
  Output() {
    EXPECT(cudaMalloc(&data, sizes[0] * sizeof(T)) == cudaSuccess);
    EXPECT(cudaMemset(data, 0, sizes[0] * sizeof(T)) == cudaSuccess &&
           cudaDeviceSynchronize() == cudaSuccess);
  }
  ~Output() { cudaFree(data); }

  bool holds(int n, int value) const {
    std::vector<T> values(n);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    EXPECT(cudaMemcpy(values.data(), data, n * sizeof(T), cudaMemcpyDeviceToHost) == cudaSuccess);
    return std::all_of(values.begin(), values.end(),
                       [&](T element) { return static_cast<int>(element) == value; });
  }

  T* data = nullptr;
};

int stamp_at(int n) {
  const auto p = tuned::stamp::i32::select(tuned::current_device(), n);
  return 1000 + p.block + p.kib;
}

/// Comes first, so that the launcher's set-up happens during the capture.
void captures_into_a_graph() {
  for (const int n : sizes) {
    const Output<int> out;
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    EXPECT(cudaStreamCreate(&stream) == cudaSuccess);
    EXPECT(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    EXPECT(tuned::stamp::i32::launch(out.data, n, stream) == cudaSuccess);
    EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    EXPECT(out.holds(n, 0));
    EXPECT(cudaGraphInstantiate(&runnable, graph) == cudaSuccess);
    EXPECT(cudaGraphLaunch(runnable, stream) == cudaSuccess);
    EXPECT(out.holds(n, stamp_at(n)));
  }
}

void launches_template_and_macro_kernels() {
  const Output<int> out;
  const Output<__half> halves;
  for (const int n : sizes) {
    EXPECT(tuned::stamp::i32::launch(out.data, n) == cudaSuccess && out.holds(n, stamp_at(n)));
    EXPECT(tuned::stamp::f16::launch(halves.data, n) == cudaSuccess && halves.holds(n, stamp_at(n)));
    EXPECT(tuned::mark::launch(out.data, n) == cudaSuccess);
    EXPECT(out.holds(n, n < 65536 && tuned::current_device().compute_major == 9 ? 32 : 256));
    EXPECT(stamp_from_other_unit(out.data, n) == cudaSuccess && out.holds(n, stamp_at(n)));
  }
}

void dispatches_to_a_launch_by_hand() {
  const Output<int> out;
  const auto by_hand = [&](auto p, const tuned::LaunchShape& shape) {
    stamp<int, p.block>
        <<<shape.grid, shape.block, shape.shared_bytes>>>(out.data, sizes[0], p.kib, __half(1.0F));
    return cudaGetLastError();
  };
  EXPECT(tuned::stamp::i32::dispatch(sizes[0], by_hand) == cudaSuccess);
  EXPECT(out.holds(sizes[0], stamp_at(sizes[0])));
}

void launches_nothing_when_it_should_not() {
  const Output<int> out;
  EXPECT(tuned::stamp::i32::launch(out.data, 0) == cudaSuccess);
  EXPECT(tuned::stamp::i32::launch(out.data + 1, 1000) == cudaErrorInvalidValue);
  EXPECT(cudaGetLastError() == cudaSuccess && out.holds(1000, 0));
}

void launches_from_threads() {
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) thread = std::thread(launches_template_and_macro_kernels);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace

int main() {
  captures_into_a_graph();
  launches_from_threads();
  dispatches_to_a_launch_by_hand();
  launches_nothing_when_it_should_not();
  EXPECT(cudaDeviceReset() == cudaSuccess);
  launches_template_and_macro_kernels();
  EXPECT(cudaGetLastError() == cudaSuccess);
}
