#pragma once

#include "common.cuh"

enum class Order { sequential, kahan, pairwise, strided };

template <class T>
__device__ Wide<T> kahan_sum(const T* x, Index n) {
  Wide<T> sum = 0, lost = 0;
  for (Index i = 0; i < n; ++i) {
    const Wide<T> term = wide(x[i]) - lost;
    const Wide<T> next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  return sum;
}

// The stack holds the sum of a whole subtree for each bit that is set in the count so far.
template <class T>
__device__ Wide<T> pairwise_sum(const T* x, Index n) {
  Wide<T> stack[40];
  int depth = 0;
  for (Index i = 0; i < n; ++i) {
    Wide<T> sum = wide(x[i]);
    for (Index bits = i; bits % 2 == 1; bits /= 2) sum += stack[--depth];
    stack[depth++] = sum;
  }
  Wide<T> sum = 0;
  while (depth > 0) sum += stack[--depth];
  return sum;
}

// A warp sums a row in the strided order, and a thread in the others.
template <class T, Order order>
__global__ void row_sum(const T* x, T* y, Index rows, Index cols) {
  constexpr int lanes = order == Order::strided ? 32 : 1;
  const Index row = thread_index() / lanes;
  if (row >= rows) return;
  x += row * cols;
  Wide<T> sum = 0;
  if constexpr (order == Order::kahan) {
    sum = kahan_sum(x, cols);
  } else if constexpr (order == Order::pairwise) {
    sum = pairwise_sum(x, cols);
  } else {
    for (Index c = threadIdx.x % lanes; c < cols; c += lanes) sum += wide(x[c]);
    if (lanes > 1) sum = warp_sum(sum);
  }
  if (threadIdx.x % lanes == 0) y[row] = T(sum);
}

template <class T>
__global__ void row_sum_reference(const T* x, T* y, Index rows, Index cols) {
  const Index row = thread_index();
  if (row >= rows) return;
  double sum = 0;
  for (Index c = 0; c < cols; ++c) sum += exact(x[row * cols + c]);
  y[row] = T(sum);
}
