#pragma once

// y = x / max(x). BUG: nothing sets *peak back to 0, so a launch sees the peak of earlier data.
template <int items>
__global__ void find_peak(const float* x, int* peak, int n) {
  float m = 0;
  for (int k = 0; k < items; ++k) {
    const int i = (blockIdx.x * items + k) * blockDim.x + threadIdx.x;
    if (i < n) m = fmaxf(m, x[i]);
  }
  for (int d = 16; d; d /= 2) m = fmaxf(m, __shfl_xor_sync(~0u, m, d));
  if (threadIdx.x % 32 == 0) atomicMax(peak, __float_as_int(m));
}

template <int items>
__global__ void divide(const float* x, const int* peak, float* y, int n) {
  for (int k = 0; k < items; ++k) {
    const int i = (blockIdx.x * items + k) * blockDim.x + threadIdx.x;
    if (i < n) y[i] = x[i] / __int_as_float(*peak);
  }
}
