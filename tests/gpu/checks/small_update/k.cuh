#pragma once

// One SGD step. BUG for items > 1: `first` lacks "* items", so most of w is never updated.
template <int items>
__global__ void sgd(float* w, const float* g, float lr, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < items; ++k) {
    const int i = first + k * blockDim.x;
    if (i < n) w[i] -= lr * g[i];
  }
}

static __global__ void sgd_reference(float* w, const float* g, float lr, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) w[i] -= lr * g[i];
}
