#pragma once

#include "../slow_down.cuh"

// Both variants are right at every size, but the vectorised one needs pointers that are aligned to 16 bytes.
template <bool vectorised>
__global__ void twice(const float* x, float* y, int n) {
  if (!vectorised) slow_down();
  const long long first = 4LL * (blockIdx.x * blockDim.x + threadIdx.x);
  if (vectorised && first + 4 <= n) {
    const float4 v = *reinterpret_cast<const float4*>(x + first);
    *reinterpret_cast<float4*>(y + first) = {2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w};
  } else {
    for (long long i = first; i < first + 4 && i < n; ++i) y[i] = 2 * x[i];
  }
}
