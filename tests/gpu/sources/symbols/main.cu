// A whole program that is its own kernel's source, with a static kernel, dynamic shared memory above 48 KB,
// and symbols with and without an initializer. It exits with the number of the first check that fails.
#include <vector>

#ifndef BLOCK
#define BLOCK 32
#endif

namespace filter {
__constant__ float weights[2];
}
namespace {
__device__ float bias = 0;
}
__device__ int launches[1];

static __global__ void k(float* y) {
  extern __shared__ float cells[];
  if (blockIdx.x + threadIdx.x == 0) ++launches[0];
  cells[20000 + threadIdx.x] = filter::weights[0] * filter::weights[1] + bias;
  y[blockIdx.x * BLOCK + threadIdx.x] = cells[20000 + threadIdx.x];
}

#include "tuned/k.cuh"

int main() {
  float* y = nullptr;
  cudaMalloc(&y, 256 * sizeof(float));
  const std::vector<float> weights{2, 3};
  const auto result = [&] {
    float last = -1;
    cudaMemcpy(&last, y + 255, sizeof last, cudaMemcpyDeviceToHost);
    return last;
  };
  cudaMemcpyToSymbol(filter::weights, weights.data(), 2 * sizeof(float));  // not the launched program's copy
  if (tuned::k::launch(y) != cudaErrorIllegalState) return 1;
  if (tuned::k::set_weights(weights.data()) != cudaSuccess) return 2;
  if (tuned::k::launch(y) != cudaErrorIllegalState) return 3;
  int count = 10;
  if (tuned::k::set_launches(&count) != cudaSuccess) return 4;
  if (tuned::k::launch(y) != cudaSuccess || result() != 6) return 5;
  if (tuned::k::set_bias(&weights[0]) != cudaSuccess) return 6;
  if (tuned::k::launch(y) != cudaSuccess || result() != 8) return 7;
  if (tuned::k::get_launches(&count) != cudaSuccess || cudaDeviceSynchronize() || count != 12) return 8;

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  if (tuned::k::launch(y, stream) != cudaSuccess || cudaStreamEndCapture(stream, &graph) != cudaSuccess)
    return 9;

  cudaDeviceReset();
  cudaMalloc(&y, 256 * sizeof(float));
  if (tuned::k::launch(y) != cudaErrorIllegalState) return 10;
  if (tuned::k::set_weights(weights.data()) || tuned::k::set_launches(&count)) return 11;
  return tuned::k::launch(y) == cudaSuccess && result() == 6 ? 0 : 12;
}
