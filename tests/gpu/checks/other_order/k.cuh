#pragma once

// Both variants give the same numbers, each always in its own order.
template <bool reversed>
__global__ void twice(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[reversed ? n - 1 - i : i] = 2 * x[i];
}
