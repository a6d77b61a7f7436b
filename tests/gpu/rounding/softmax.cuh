#pragma once

#include "common.cuh"

__device__ inline float warp_max(float value) {
  for (int d = 16; d > 0; d /= 2) value = fmaxf(value, __shfl_xor_sync(~0u, value, d));
  return value;
}

// A warp takes a row. The online form finds the maximum and the sum in one pass.
template <class T, bool online, bool fast>
__global__ void softmax(const T* x, T* y, Index rows, Index cols) {
  const Index row = thread_index() / 32;
  if (row >= rows) return;
  x += row * cols;
  y += row * cols;
  const auto exponential = [](float value) { return fast ? __expf(value) : expf(value); };
  float own_peak = -3e38f, sum = 0;
  for (Index c = lane(); c < cols; c += 32) {
    const float next = fmaxf(own_peak, wide(x[c]));
    if (online) sum = sum * exponential(own_peak - next) + exponential(wide(x[c]) - next);
    own_peak = next;
  }
  const float peak = warp_max(own_peak);
  if (online) {
    sum *= exponential(own_peak - peak);
  } else {
    for (Index c = lane(); c < cols; c += 32) sum += exponential(wide(x[c]) - peak);
  }
  const float scale = 1 / warp_sum(sum);
  for (Index c = lane(); c < cols; c += 32) y[c] = T(exponential(wide(x[c]) - peak) * scale);
}

template <class T>
__global__ void softmax_reference(const T* x, T* y, Index rows, Index cols) {
  const Index row = thread_index() / 32;
  if (row >= rows) return;
  x += row * cols;
  y += row * cols;
  float peak = -3e38f;
  for (Index c = lane(); c < cols; c += 32) peak = fmaxf(peak, wide(x[c]));
  peak = warp_max(peak);
  double sum = 0;
  for (Index c = lane(); c < cols; c += 32) sum += exp(exact(x[c]) - peak);
  sum = warp_sum(sum);
  for (Index c = lane(); c < cols; c += 32) y[c] = T(exp(exact(x[c]) - peak) / sum);
}
