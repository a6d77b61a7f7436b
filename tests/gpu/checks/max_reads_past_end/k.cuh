#pragma once

// The maximum of non-negative floats. BUG for vec > 1: the last vector reaches past x[n - 1].
template <int vec>
__global__ void maximum(const float* x, float* out, int n) {
  struct alignas(4 * vec) Vector {
    float v[vec];
  };
  float m = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i * vec < n; i += gridDim.x * blockDim.x) {
    const Vector a = ((const Vector*)x)[i];
    for (int k = 0; k < vec; ++k) m = fmaxf(m, a.v[k]);
  }
  for (int d = 16; d; d /= 2) m = fmaxf(m, __shfl_xor_sync(~0u, m, d));
  if (threadIdx.x % 32 == 0) atomicMax((int*)out, __float_as_int(m));
}
