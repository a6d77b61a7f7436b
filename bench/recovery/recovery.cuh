#pragma once

__global__ void copy_or_fault(const float* in, float* out, bool faults) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[faults ? i + (1U << 26) : i] = in[i];
}
