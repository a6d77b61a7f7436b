#pragma once

#include "common.cuh"

enum class Order { sequential, tiles, chunks };

template <class Real>
__device__ Real warp_scan(Real value) {
  for (int d = 1; d < 32; d *= 2) {
    const Real below = __shfl_up_sync(~0u, value, d);
    if (lane() >= d) value += below;
  }
  return value;
}

template <class Real, class T>
__device__ void scan_range(const T* x, T* y, Index begin, Index end, Real sum) {
  for (Index c = begin; c < end; ++c) {
    sum += wide(x[c]);
    y[c] = T(sum);
  }
}

// The warp scans 32 elements at a time, and carries their total on.
template <class T>
__device__ void scan_tiles(const T* x, T* y, Index cols) {
  Wide<T> carry = 0;
  for (Index first = 0; first < cols; first += 32) {
    const Index c = first + lane();
    const Wide<T> sum = carry + warp_scan(c < cols ? wide(x[c]) : 0);
    if (c < cols) y[c] = T(sum);
    carry = __shfl_sync(~0u, sum, 31);
  }
}

// Each lane sums a chunk of the row, and then scans it from the total of the chunks before.
template <class T>
__device__ void scan_chunks(const T* x, T* y, Index cols) {
  const Index length = (cols + 31) / 32;
  const Index begin = lane() * length, end = min(begin + length, cols);
  Wide<T> sum = 0;
  for (Index c = begin; c < end; ++c) sum += wide(x[c]);
  const Wide<T> before = __shfl_up_sync(~0u, warp_scan(sum), 1);
  scan_range(x, y, begin, end, lane() > 0 ? before : 0);
}

template <class T, Order order>
__global__ void scan(const T* x, T* y, Index rows, Index cols) {
  const Index row = thread_index() / (order == Order::sequential ? 1 : 32);
  if (row >= rows) return;
  x += row * cols;
  y += row * cols;
  if (order == Order::sequential) scan_range(x, y, 0, cols, Wide<T>(0));
  if (order == Order::tiles) scan_tiles(x, y, cols);
  if (order == Order::chunks) scan_chunks(x, y, cols);
}

template <class T>
__global__ void scan_reference(const T* x, T* y, Index rows, Index cols) {
  const Index row = thread_index();
  if (row < rows) scan_range(x + row * cols, y + row * cols, 0, cols, 0.0);
}
