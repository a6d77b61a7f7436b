// Leaves a pattern in shared memory, so that the next kernel cannot be right by what an earlier one left.
#pragma once

__global__ void dirty_shared(unsigned pattern) {
  constexpr int words = 48 * 1024 / sizeof(unsigned);
  __shared__ volatile unsigned memory[words];
  for (int i = threadIdx.x; i < words; i += blockDim.x) memory[i] = pattern;
}
