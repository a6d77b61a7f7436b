#pragma once

#include "../slow_down.cuh"

namespace {
__device__ float words[3];  // the space does not list it
}

// y = x + 1. Layout 0 leaves a number in the word that layout 1 takes to be 0. Each layout is right at every
// n, launched any number of times.
template <int layout>
__global__ void increment(const float* x, float* y, int n) {
  if (layout == 0) slow_down();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) words[layout + 1] = 5;
  if (i < n) y[i] = x[i] + 1 + words[layout];
}
