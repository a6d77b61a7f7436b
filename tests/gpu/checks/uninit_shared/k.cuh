#pragma once

// Sums each row. BUG for block < 1024: the first warp adds all 32 slots, though only block / 32 are written.
template <int block>
__global__ void row_sum(const float* x, float* y, int cols) {
  __shared__ float of_warp[32];
  float s = 0;
  for (int c = threadIdx.x; c < cols; c += block) s += x[blockIdx.x * cols + c];
  for (int d = 16; d; d /= 2) s += __shfl_xor_sync(~0u, s, d);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = s;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  s = of_warp[threadIdx.x];
  for (int d = 16; d; d /= 2) s += __shfl_xor_sync(~0u, s, d);
  if (threadIdx.x == 0) y[blockIdx.x] = s;
}

static __global__ void row_sum_reference(const float* x, float* y, int cols) {
  double s = 0;
  for (int c = 0; c < cols; ++c) s += x[blockIdx.x * cols + c];
  y[blockIdx.x] = s;
}
