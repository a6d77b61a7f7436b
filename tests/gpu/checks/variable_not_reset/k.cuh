#pragma once

// y = x / max(x). The spaces do not declare this variable, and only one of them runs `clear_peak`.
__device__ int peak;

static __global__ void clear_peak(int) { peak = 0; }

static __global__ void find_peak(const float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float m = i < n ? x[i] : 0;
  for (int d = 16; d > 0; d /= 2) m = fmaxf(m, __shfl_xor_sync(~0u, m, d));
  if (threadIdx.x % 32 == 0) atomicMax(&peak, __float_as_int(m));
}

static __global__ void divide(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] / __int_as_float(peak);
}
