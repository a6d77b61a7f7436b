#pragma once

// A right descent step. The space's rate is so small that every weight rounds back to what it was.
static __global__ void descend(float* weights, const float* gradient, float rate, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) weights[i] -= rate * gradient[i];
}
