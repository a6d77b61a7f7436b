#pragma once

// The first warp stages 32 weights. BUG for block > 32: __syncwarp where __syncthreads is needed.
template <int block>
__global__ void weigh(const float* x, const float* w, float* y, int n) {
  __shared__ float table[32];
  if (threadIdx.x < 32) table[threadIdx.x] = w[threadIdx.x];
  __syncwarp();
  const int i = blockIdx.x * block + threadIdx.x;
  if (i < n) y[i] = x[i] * table[(i + 1) % 32];
}
