#pragma once

static __global__ void twice(const float* x, float* y, long long n) {
  const long long i = blockIdx.x * 1LL * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
}

// One thread does all the work, which would take minutes where a 32-bit offset wraps.
static __global__ void twice_reference(const volatile float* x, float* y, long long n) {
#pragma unroll 1
  for (long long i = 0; i < n; ++i) y[i] = 2 * x[i];
}
