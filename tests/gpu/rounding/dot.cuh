#pragma once

#include "common.cuh"

// Scales the rows by 0.001 to 1000.
template <class T>
__global__ void spread_rows(T* a, Index rows, Index cols) {
  const Index i = thread_index();
  if (i < rows * cols) a[i] = T(wide(a[i]) * exp10f(i / cols % 7 - 3));
}

// A matrix times a vector, with one thread or a warp to a row.
template <class T, int lanes, bool fused>
__global__ void dot(const T* a, const T* x, T* y, Index rows, Index cols) {
  const Index row = thread_index() / lanes;
  if (row >= rows) return;
  Wide<T> sum = 0;
  for (Index c = threadIdx.x % lanes; c < cols; c += lanes) {
    const Wide<T> left = wide(a[row * cols + c]), right = wide(x[c]);
    sum = fused ? fma(left, right, sum) : sum + rounded_product(left, right);
  }
  if (lanes > 1) sum = warp_sum(sum);
  if (threadIdx.x % lanes == 0) y[row] = T(sum);
}

template <class T>
__global__ void dot_reference(const T* a, const T* x, T* y, Index rows, Index cols) {
  const Index row = thread_index();
  if (row >= rows) return;
  double sum = 0;
  for (Index c = 0; c < cols; ++c) sum += exact(a[row * cols + c]) * exact(x[c]);
  y[row] = T(sum);
}
