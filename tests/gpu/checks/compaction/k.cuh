#pragma once

// Keeps the elements above 0.5, in any order.
template <int block>
__global__ void keep(const float* x, float* y, int* count, int n) {
  const int i = blockIdx.x * block + threadIdx.x;
  if (i < n && x[i] > 0.5f) y[atomicAdd(count, 1)] = x[i];
}
