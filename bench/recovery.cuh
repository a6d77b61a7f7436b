#pragma once

__global__ void copy_or_fault(const float* in, float* out, bool faults) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  (faults ? nullptr : out)[i] = in[i];
}
