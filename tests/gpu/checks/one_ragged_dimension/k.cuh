#pragma once

// BUG for per_thread > 1: the unchecked path is chosen by the columns alone, so it runs past ragged rows.
template <int per_thread>
__global__ void twice(const float* x, float* y, int rows, int cols) {
  const int c = blockIdx.x * 32 + threadIdx.x, r0 = blockIdx.y * per_thread;
  const bool whole = cols % 32 == 0;
  float v[per_thread];
  for (int k = 0; k < per_thread; ++k)
    if (whole || (c < cols && r0 + k < rows)) v[k] = x[(r0 + k) * cols + c];
  for (int k = 0; k < per_thread; ++k)
    if (whole || (c < cols && r0 + k < rows)) y[(r0 + k) * cols + c] = 2 * v[k];
}
