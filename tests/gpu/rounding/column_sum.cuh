#pragma once

#include "common.cuh"

// A bias's gradient. Each slice of the rows is summed in float, and added to the result in the result's type.
template <class T>
__global__ void column_sum(const T* x, T* y, Index rows, Index cols) {
  const Index c = thread_index();
  if (c >= cols) return;
  Wide<T> sum = 0;
  for (Index row = blockIdx.y; row < rows; row += gridDim.y) sum += wide(x[row * cols + c]);
  atomicAdd(y + c, T(sum));
}

template <class T>
__global__ void column_sum_reference(const T* x, T* y, Index rows, Index cols) {
  const Index c = thread_index();
  if (c >= cols) return;
  double sum = exact(y[c]);
  for (Index row = 0; row < rows; ++row) sum += exact(x[row * cols + c]);
  y[c] = T(sum);
}
