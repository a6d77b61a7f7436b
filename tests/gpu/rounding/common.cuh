#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

using Index = long long;

template <class T>
struct WideOf {
  using type = float;
};

template <>
struct WideOf<double> {
  using type = double;
};

/// The type in which a kernel computes on elements of type T.
template <class T>
using Wide = typename WideOf<T>::type;

template <class T>
__device__ Wide<T> wide(T value) {
  return static_cast<Wide<T>>(value);
}

template <class T>
__device__ double exact(T value) {
  return wide(value);
}

__device__ inline Index thread_index() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline int lane() { return threadIdx.x % 32; }

template <class Real>
__device__ Real warp_sum(Real value) {
  for (int d = 16; d > 0; d /= 2) value += __shfl_xor_sync(~0u, value, d);
  return value;
}

// The compiler never fuses these products with a sum.
__device__ inline float rounded_product(float a, float b) { return __fmul_rn(a, b); }
__device__ inline double rounded_product(double a, double b) { return __dmul_rn(a, b); }
