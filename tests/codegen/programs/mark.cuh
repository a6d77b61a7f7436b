// All that could clash when a source is built once for each row.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

#ifndef BLOCK
#define BLOCK 7
#endif

#ifdef __CUDACC_RTC__
namespace std {
struct Shim {};
}  // namespace std
#endif

__constant__ int unused_table[4];

__device__ int2 min(int2 a, int2 b) { return {min(a.x, b.x), min(a.y, b.y)}; }
struct Rounded {
  __device__ Rounded(float) {}
};
__device__ Rounded erf(Rounded value) { return value; }
__device__ int2 __shfl_down_sync(unsigned mask, int2 value, unsigned by) {
  static_assert(sizeof erf(1.0f) == sizeof(float), "an overload hides the built-in function");
  assert(by > 0);
  return {__shfl_down_sync(mask, value.x, by), __shfl_down_sync(mask, value.y, by)};
}
__device__ std::int32_t block_size() { return BLOCK; }

/// Writes BLOCK everywhere.
extern "C" __global__ void __launch_bounds__(BLOCK) mark(int* out, int n) {
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (i < n) out[i] = ::block_size();
}

extern "C" __global__ void mark_reference(int* out) { *out = BLOCK; }

#ifndef __CUDACC_RTC__
#include <vector>
extern "C" void mark_from_host(std::vector<int>& out) { mark<<<1, BLOCK>>>(out.data(), BLOCK); }
#endif
