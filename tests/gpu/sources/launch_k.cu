// Launches tuned::k on an input of twos, and exits 1 unless every result is EXPECTED. The first launch is
// captured into a graph, since that is when a kernel that takes macros is loaded.
#include <cmath>
#include <cstdio>
#include <vector>

#include "tuned/k.cuh"

int main() {
  const int n = 65536;
  std::vector<float> host(n, 2);
  float* x = nullptr;
  float* y = nullptr;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n * sizeof(float));
  cudaMemcpy(x, host.data(), n * sizeof(float), cudaMemcpyHostToDevice);

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  const cudaError_t captured = tuned::k::launch(x, y, n, stream);
  const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
  const cudaError_t launched = tuned::k::launch(x, y, n);
  const cudaError_t copied = cudaMemcpy(host.data(), y, n * sizeof(float), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (const float value : host) wrong += !(std::abs(value - (EXPECTED)) < 1e-4F);
  std::printf("statuses %d %d %d %d, %d wrong, y[0] = %g\n", captured, ended, launched, copied, wrong,
              host[0]);
  return captured || ended || launched || copied || wrong;
}
