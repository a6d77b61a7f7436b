#pragma once

#include <cuda_fp16.h>

/// Writes 1000 + block + kib everywhere, by way of the end of its dynamic shared memory.
template <class T, int block>
__global__ void stamp(T* out, long long n, int kib, __half one) {
  extern __shared__ int words[];
  constexpr int terms[] = {STAMP_TERMS};
  volatile int& word = words[kib * 256 - 1 - threadIdx.x];
  word = terms[0] + block + kib * static_cast<int>(one);
  const STAMP_INDEX i = static_cast<STAMP_INDEX>(blockIdx.x) * block + threadIdx.x;
  if (i < n) out[i] = static_cast<T>(static_cast<int>(word));
}
