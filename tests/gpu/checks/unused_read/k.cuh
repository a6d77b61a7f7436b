#pragma once

#include "../slow_down.cuh"

// BUG for neighbour != 0: a thread at one end reads just outside x, though it never uses the value.
template <int neighbour>
__global__ void twice(const float* x, float* y, int n) {
  if (neighbour == 0) slow_down();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  [[maybe_unused]] const float unused = static_cast<const volatile float*>(x)[i + neighbour];
  y[i] = 2 * x[i];
}
