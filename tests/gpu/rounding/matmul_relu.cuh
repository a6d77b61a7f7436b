#pragma once

#include "common.cuh"

constexpr int tile = 16;

// A block computes a tile of max(a b, 0). A thread's terms go to its accumulators in turn.
template <class T, int accumulators>
__global__ void matmul_relu(const T* a, const T* b, T* c, Index m, Index n, Index k) {
  __shared__ Wide<T> a_tile[tile][tile], b_tile[tile][tile];
  const int x = threadIdx.x % tile, y = threadIdx.x / tile;
  const Index across = (n + tile - 1) / tile;
  const Index row = blockIdx.x / across * tile + y, column = blockIdx.x % across * tile + x;
  Wide<T> sums[accumulators] = {};
  for (Index first = 0; first < k; first += tile) {
    a_tile[y][x] = row < m && first + x < k ? wide(a[row * k + first + x]) : 0;
    b_tile[y][x] = column < n && first + y < k ? wide(b[(first + y) * n + column]) : 0;
    __syncthreads();
#pragma unroll
    for (int j = 0; j < tile; ++j) sums[j % accumulators] += a_tile[y][j] * b_tile[j][x];
    __syncthreads();
  }
  Wide<T> sum = 0;
  for (const Wide<T> part : sums) sum += part;
  if (row < m && column < n) c[row * n + column] = T(fmax(sum, Wide<T>(0)));
}

template <class T>
__global__ void matmul_relu_reference(const T* a, const T* b, T* c, Index m, Index n, Index k) {
  const Index i = thread_index();
  if (i >= m * n) return;
  double sum = 0;
  for (Index j = 0; j < k; ++j) sum += exact(a[i / n * k + j]) * exact(b[j * n + i % n]);
  c[i] = T(fmax(sum, 0.0));
}
