#pragma once

// float4 when n allows it, else scalar. BUG for items > 1: the float4 path drops a partial tile.
template <int items>
__global__ void twice(const float* x, float* y, int n) {
  if (n % 4 == 0) {
    const int first = blockIdx.x * blockDim.x * items + threadIdx.x;
    if (first + (items - 1) * blockDim.x >= n / 4) return;
    float4 v[items];
    for (int k = 0; k < items; ++k) v[k] = ((const float4*)x)[first + k * blockDim.x];
    for (int k = 0; k < items; ++k)
      ((float4*)y)[first + k * blockDim.x] = {2 * v[k].x, 2 * v[k].y, 2 * v[k].z, 2 * v[k].w};
  } else {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] = 2 * x[i];
  }
}
