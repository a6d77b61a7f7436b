#pragma once

#include "common.cuh"

// The two forms are one function, since (1 + tanh(u)) / 2 is the sigmoid of 2u.
template <bool by_sigmoid, class Real>
__device__ Real gelu_of(Real x) {
  const Real u = Real(0.7978845608028654) * (x + Real(0.044715) * x * x * x);
  return by_sigmoid ? x / (1 + exp(-2 * u)) : Real(0.5) * x * (1 + tanh(u));
}

template <class T, bool by_sigmoid>
__global__ void gelu(const T* x, T* y, Index n) {
  const Index i = thread_index();
  if (i < n) y[i] = T(gelu_of<by_sigmoid>(wide(x[i])));
}

template <class T>
__global__ void gelu_reference(const T* x, T* y, Index n) {
  const Index i = thread_index();
  if (i < n) y[i] = T(gelu_of<false>(exact(x[i])));
}
