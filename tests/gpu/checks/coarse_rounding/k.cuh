#pragma once

#include <cuda_fp16.h>

// Rounding x in [1, 2) to half precision moves y by up to 1.47e-3, or by 4.9e-4 of its value.
template <bool through_half>
__global__ void thrice(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 3 * (through_half ? __half2float(__float2half(x[i])) : x[i]);
}
