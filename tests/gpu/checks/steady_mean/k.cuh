#pragma once

// A right mean. That of very many uniform values is about 0.5, whichever they are.
static __global__ void average(const float* readings, float* mean, long long n) {
  float sum = 0;
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += readings[i];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  if (threadIdx.x % 32 == 0) atomicAdd(mean, sum / n);
}
