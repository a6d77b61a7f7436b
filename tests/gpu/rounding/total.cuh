#pragma once

#include "common.cuh"

// Each thread, or else each warp, adds its share to the total.
template <class T, bool by_warp>
__global__ void total(const T* x, T* sum, Index n) {
  T share = 0;
  for (Index i = thread_index(); i < n; i += gridDim.x * blockDim.x) share += x[i];
  if (by_warp) share = warp_sum(share);
  if (!by_warp || lane() == 0) atomicAdd(sum, share);
}

// It is launched as one block.
template <class T>
__global__ void total_reference(const T* x, T* sum, Index n) {
  __shared__ double shares[256];
  double share = 0;
  for (Index i = threadIdx.x; i < n; i += blockDim.x) share += exact(x[i]);
  shares[threadIdx.x] = share;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (unsigned t = 1; t < blockDim.x; ++t) share += shares[t];
  *sum = T(exact(*sum) + share);
}
