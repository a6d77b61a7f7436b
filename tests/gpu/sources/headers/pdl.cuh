#include <cuda_runtime.h>
__global__ void k(int* y) {
  cudaGridDependencySynchronize();
  y[threadIdx.x] = 0;
}
