#pragma once

#include <cuda_fp16.h>
#include <cuda_fp8.h>

// The spaces fill x with random integers of T's width, some of which are T's codes for NaN.
template <class T>
__global__ void widen(const T* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = float(x[i]);
}
