#include <cuda_runtime.h>
__global__ void k(int* y) {
  uint i = threadIdx.x;
  y[i] = 0;
}
