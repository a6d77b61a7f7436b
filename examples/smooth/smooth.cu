// A whole program, as it might stand before anyone has thought of tuning. It smooths a signal on the GPU, and
// exits 1 if the result is wrong. docs/guide.md tunes it.
#include <cmath>
#include <iostream>
#include <vector>

#ifndef BLOCK_SIZE
#define BLOCK_SIZE 128
#endif
#ifndef ITEMS_PER_THREAD
#define ITEMS_PER_THREAD 1
#endif

namespace {

__host__ __device__ float average_around(const float* x, int i, int n) {
  return (x[i > 0 ? i - 1 : i] + x[i] + x[i + 1 < n ? i + 1 : i]) / 3;
}

__global__ void smooth(const float* __restrict__ x, float* __restrict__ y, int n) {
  const int first = blockIdx.x * BLOCK_SIZE * ITEMS_PER_THREAD + threadIdx.x;
#pragma unroll
  for (int item = 0; item < ITEMS_PER_THREAD; ++item) {
    const int i = first + item * BLOCK_SIZE;
    if (i < n) y[i] = average_around(x, i, n);
  }
}

cudaError_t launch(const float* x, float* y, int n) {
  smooth<<<(n - 1) / (BLOCK_SIZE * ITEMS_PER_THREAD) + 1, BLOCK_SIZE>>>(x, y, n);
  return cudaGetLastError();
}

}  // namespace

int main() {
  const int n = 1'000'003;
  std::vector<float> signal(n);
  for (int i = 0; i < n; ++i) signal[i] = static_cast<float>(i % 100);
  float* x = nullptr;
  float* y = nullptr;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n * sizeof(float));
  cudaMemcpy(x, signal.data(), n * sizeof(float), cudaMemcpyHostToDevice);

  const cudaError_t status = launch(x, y, n);

  std::vector<float> smoothed(n);
  cudaMemcpy(smoothed.data(), y, n * sizeof(float), cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += std::abs(smoothed[i] - average_around(signal.data(), i, n)) < 1e-4F ? 0 : 1;
  std::cout << cudaGetErrorString(status) << ", " << wrong << " of " << n << " values are wrong\n";
  return status == cudaSuccess && wrong == 0 ? 0 : 1;
}
