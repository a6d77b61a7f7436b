#pragma once

// A correct layer norm, a warp to a row, in the usual "x * scale + shift" form.
template <int warps>
__global__ void layernorm(const float* x, float* y, int rows, int cols) {
  const int row = blockIdx.x * warps + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  x += (size_t)row * cols;
  y += (size_t)row * cols;
  const auto total = [](float s) {
    for (int d = 16; d; d /= 2) s += __shfl_xor_sync(~0u, s, d);
    return s;
  };
  float s = 0;
  for (int c = lane; c < cols; c += 32) s += x[c];
  const float mean = total(s) / cols;
  s = 0;
  for (int c = lane; c < cols; c += 32) s += (x[c] - mean) * (x[c] - mean);
  const float scale = rsqrtf(total(s) / cols + 1e-5f), shift = -mean * scale;
  for (int c = lane; c < cols; c += 32) y[c] = fmaf(x[c], scale, shift);
}

static __global__ void reference(const float* x, float* y, int rows, int cols) {
  x += (size_t)blockIdx.x * cols;
  y += (size_t)blockIdx.x * cols;
  double mean = 0, var = 0;
  for (int c = 0; c < cols; ++c) mean += x[c];
  mean /= cols;
  for (int c = 0; c < cols; ++c) var += (x[c] - mean) * (x[c] - mean);
  for (int c = 0; c < cols; ++c) y[c] = (x[c] - mean) / sqrt(var / cols + 1e-5);
}
