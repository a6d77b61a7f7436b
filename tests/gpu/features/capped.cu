#include <cstdint>
#include <cub/block/block_reduce.cuh>

__constant__ int32_t scale;

/// Wants more registers than its launch bounds or any of the caps would give it.
extern "C" __global__ void __launch_bounds__(128) capped(const int* x, int* y) {
  int held[96];
#pragma unroll
  for (int i = 0; i < 96; ++i) held[i] = static_cast<const volatile int*>(x)[i];
  int sum = 0;
#pragma unroll
  for (int i = 0; i < 96; ++i) sum += held[i] * held[95 - i];
  __shared__ cub::BlockReduce<int, 128>::TempStorage storage;
  sum = cub::BlockReduce<int, 128>(storage).Sum(sum);
  if (threadIdx.x == 0) *y = sum * scale;
}
