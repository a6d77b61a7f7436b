#pragma once

// BUG for fast: the exponent goes through `unsigned`, so every x < 0 comes out wrong.
template <bool fast>
__global__ void exponential(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float t = x[i] * 1.44269504f;
  if (fast)
    y[i] = __uint_as_float(((unsigned)floorf(t) + 127) << 23) * exp2f(t - floorf(t));
  else
    y[i] = (float)pow(2.718281828459045, (double)x[i]);
}
