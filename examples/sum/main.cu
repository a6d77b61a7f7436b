// Sums an array with the launcher that autotune generated. Exits 1 if the sum is wrong.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "reduce.cuh"        // the kernel
#include "tuned/reduce.cuh"  // its launcher, which must come after it

namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

void print_choice(long long n) {
  const tuned::DeviceInfo gpu = tuned::current_device();
  const auto row = tuned::reduce::select(gpu, n);
  std::printf("%s (%s): block_size %d, vector_width %d, unroll %d, prefetch %d\n", gpu.name,
              tuned::to_string(row.matched), row.block_size, row.vector_width, row.unroll, row.prefetch);
}

float sum_on_gpu(const std::vector<float>& values) {
  const auto n = static_cast<long long>(values.size());
  const auto scratch = tuned::reduce::scratch_bytes(n);
  float* in = nullptr;
  float* out = nullptr;
  float* partials = nullptr;
  unsigned* ticket = nullptr;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  check(cudaMalloc(&in, n * sizeof(float)));
  check(cudaMalloc(&out, sizeof(float)));
  check(cudaMalloc(&partials, scratch.partials));
  check(cudaMalloc(&ticket, scratch.ticket));
  check(tuned::reduce::init_scratch(partials, ticket, n, stream));  // once, before the first launch

  float sum = 0;
  check(cudaMemcpyAsync(in, values.data(), n * sizeof(float), cudaMemcpyHostToDevice, stream));
  check(tuned::reduce::launch(in, out, partials, ticket, n, stream));
  check(cudaMemcpyAsync(&sum, out, sizeof sum, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));

  check(cudaFree(in));
  check(cudaFree(out));
  check(cudaFree(partials));
  check(cudaFree(ticket));
  check(cudaStreamDestroy(stream));
  return sum;
}

}  // namespace

int main() {
  constexpr long long n = 3'000'001;  // any size will do, not only the tuned ones
  std::vector<float> values(n);
  for (long long i = 0; i < n; ++i) values[i] = static_cast<float>(i % 1000) / 1000;

  const double expected = std::accumulate(values.begin(), values.end(), 0.0);
  const float sum = sum_on_gpu(values);
  const bool is_right = std::abs(sum - expected) <= 1e-5 * expected;
  print_choice(n);
  std::printf("The sum of %lld floats is %.1f, expected %.1f: %s\n", n, sum, expected,
              is_right ? "right" : "WRONG");
  return is_right ? 0 : 1;
}
