#pragma once

#include <cuda_bf16.h>

// A correct scatter-add in bfloat16, as in an embedding's gradient: about 16 terms to a bin.
template <int block>
__global__ void scatter(const __nv_bfloat16* x, const int* bin, __nv_bfloat16* y, int n) {
  const int i = blockIdx.x * block + threadIdx.x;
  if (i < n) atomicAdd(y + bin[i], x[i]);
}
