#pragma once

// Two passes of a 3-point sum with zero padding. BUG for items > 1: the second pass reads t[-1] and t[n].
template <int items, bool checks>
__global__ void blur(const float* a, float* b, int n) {
  for (int k = 0; k < items; ++k) {
    const int i = (blockIdx.x * items + k) * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (checks || items == 1)
      b[i] = (i > 0 ? a[i - 1] : 0) + a[i] + (i + 1 < n ? a[i + 1] : 0);
    else
      b[i] = a[i - 1] + a[i] + a[i + 1];
  }
}
