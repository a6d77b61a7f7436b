// Prints y[42].
#include <cstdio>

#include "tuned/k.cuh"

int main() {
  float* y = nullptr;
  float value = -1;
  cudaMalloc(&y, 1000 * sizeof(float));
  const cudaError_t status = tuned::k::launch(y, 1000);
  cudaMemcpy(&value, y + 42, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("%g\n", value);
  return status;
}
