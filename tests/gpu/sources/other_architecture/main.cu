// Some of softmax's rows use clusters, which trap in code that was built for an architecture before sm_90.
#include <cmath>
#include <cstdio>
#include <vector>

#include "softmax.cuh"
#include "tuned/softmax.cuh"

int main() {
  for (const int columns : {4096, 17407, 17408, 65536, 4096}) {
    const int rows = 8;
    std::vector<float> host(rows * columns, 1);
    float* x = nullptr;
    float* y = nullptr;
    cudaMalloc(&x, host.size() * sizeof(float));
    cudaMalloc(&y, host.size() * sizeof(float));
    cudaMemcpy(x, host.data(), host.size() * sizeof(float), cudaMemcpyHostToDevice);
    const cudaError_t launched = tuned::softmax::float32::launch(x, y, rows, columns);
    const cudaError_t done = cudaMemcpy(host.data(), y, host.size() * sizeof(float), cudaMemcpyDeviceToHost);
    std::printf("%d columns: %s, %s\n", columns, cudaGetErrorName(launched), cudaGetErrorName(done));
    if (launched || done || !(std::abs(host.back() * columns - 1) < 1e-3F)) return 1;
  }
}
