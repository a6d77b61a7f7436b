// All that could clash, or break inside a namespace, when a source is built once for each row.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

#ifndef BLOCK
#define BLOCK 7
#endif

__constant__ int unused_table[4];

__device__ int2 min(int2 a, int2 b) { return {min(a.x, b.x), min(a.y, b.y)}; }
__device__ std::int32_t block_size() { return BLOCK; }

/// Writes BLOCK everywhere.
extern "C" __global__ void __launch_bounds__(BLOCK) mark(int* out, int n) {
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (i < n) out[i] = ::block_size();
}

extern "C" __global__ void mark_reference(int* out) { *out = BLOCK; }
