#pragma once

#include "common.cuh"

// Without fusing, the product is rounded to T before it is added.
template <class T, bool fused>
__global__ void multiply_add(const T* a, const T* b, const T* c, T* y, Index n) {
  const Index i = thread_index();
  if (i >= n) return;
  if constexpr (fused) {
    y[i] = T(fma(wide(a[i]), wide(b[i]), wide(c[i])));
  } else {
    const T product = T(rounded_product(wide(a[i]), wide(b[i])));
    y[i] = T(wide(product) + wide(c[i]));
  }
}

template <class T>
__global__ void multiply_add_reference(const T* a, const T* b, const T* c, T* y, Index n) {
  const Index i = thread_index();
  if (i < n) y[i] = T(fma(exact(a[i]), exact(b[i]), exact(c[i])));
}
