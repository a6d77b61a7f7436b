#pragma once

// Reverses each block's values. BUG without the barrier: only the pause lets the other warp write first.
template <bool barrier>
__global__ void reverse(const float* x, float* y) {
  __shared__ volatile float tile[64];
  const unsigned first = blockIdx.x * 64;
  tile[threadIdx.x] = x[first + threadIdx.x];
  for (const long long start = clock64(); clock64() - start < (barrier ? 40'000 : 20'000);) {
  }
  if (barrier) __syncthreads();
  y[first + threadIdx.x] = tile[63 - threadIdx.x];
}
