#pragma once

// BUG for items == 4: the loop stops at three items.
template <int items>
__global__ void twice(const float* x, float* y, int n) {
  for (int k = 0; k < min(items, 3); ++k) {
    const int i = (blockIdx.x * items + k) * blockDim.x + threadIdx.x;
    if (i < n) y[i] = 2 * x[i];
  }
}
