#pragma once

// BUG for narrow: a 32-bit byte offset wraps above 2^30 floats.
template <bool narrow>
__global__ void fill(float* y, long long n) {
  const long long i = blockIdx.x * 256ll + threadIdx.x;
  if (i >= n) return;
  if (narrow)
    *(float*)((char*)y + unsigned(i) * 4u) = 1;
  else {
    __nanosleep(500);
    y[i] = 1;
  }
}
