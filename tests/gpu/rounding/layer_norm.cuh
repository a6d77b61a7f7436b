#pragma once

#include "common.cuh"

enum class Method { one_pass, two_pass, welford };

struct Moments {
  float mean;
  float variance;
};

template <class T>
__device__ Moments one_pass_moments(const T* x, Index cols) {
  float sum = 0, squares = 0;
  for (Index c = lane(); c < cols; c += 32) {
    sum += wide(x[c]);
    squares += wide(x[c]) * wide(x[c]);
  }
  const float mean = warp_sum(sum) / cols;
  return {mean, fmaxf(warp_sum(squares) / cols - mean * mean, 0)};
}

template <class T>
__device__ Moments two_pass_moments(const T* x, Index cols) {
  float sum = 0, squares = 0;
  for (Index c = lane(); c < cols; c += 32) sum += wide(x[c]);
  const float mean = warp_sum(sum) / cols;
  for (Index c = lane(); c < cols; c += 32) squares += (wide(x[c]) - mean) * (wide(x[c]) - mean);
  return {mean, warp_sum(squares) / cols};
}

template <class T>
__device__ Moments welford_moments(const T* x, Index cols) {
  float count = 0, mean = 0, squares = 0;
  for (Index c = lane(); c < cols; c += 32) {
    const float delta = wide(x[c]) - mean;
    count += 1;
    mean += delta / count;
    squares += delta * (wide(x[c]) - mean);
  }
  for (int d = 16; d > 0; d /= 2) {
    const float other_count = __shfl_down_sync(~0u, count, d);
    const float other_squares = __shfl_down_sync(~0u, squares, d);
    const float delta = __shfl_down_sync(~0u, mean, d) - mean;
    const float share = other_count > 0 ? other_count / (count + other_count) : 0;
    mean += delta * share;
    squares += other_squares + delta * delta * count * share;
    count += other_count;
  }
  return {__shfl_sync(~0u, mean, 0), __shfl_sync(~0u, squares, 0) / cols};
}

// A warp normalises a row.
template <class T, Method method>
__global__ void layer_norm(const T* x, const T* gamma, const T* beta, T* y, Index rows, Index cols) {
  const Index row = thread_index() / 32;
  if (row >= rows) return;
  x += row * cols;
  y += row * cols;
  const Moments moments = method == Method::one_pass   ? one_pass_moments(x, cols)
                          : method == Method::two_pass ? two_pass_moments(x, cols)
                                                       : welford_moments(x, cols);
  const float scale = rsqrtf(moments.variance + 1e-5f);
  for (Index c = lane(); c < cols; c += 32)
    y[c] = T((wide(x[c]) - moments.mean) * scale * wide(gamma[c]) + wide(beta[c]));
}

template <class T>
__global__ void layer_norm_reference(const T* x, const T* gamma, const T* beta, T* y, Index rows,
                                     Index cols) {
  const Index row = thread_index() / 32;
  if (row >= rows) return;
  x += row * cols;
  y += row * cols;
  double sum = 0, squares = 0;
  for (Index c = lane(); c < cols; c += 32) sum += exact(x[c]);
  const double mean = warp_sum(sum) / cols;
  for (Index c = lane(); c < cols; c += 32) squares += (exact(x[c]) - mean) * (exact(x[c]) - mean);
  const double deviation = sqrt(warp_sum(squares) / cols + 1e-5);
  for (Index c = lane(); c < cols; c += 32)
    y[c] = T((exact(x[c]) - mean) / deviation * exact(gamma[c]) + exact(beta[c]));
}
