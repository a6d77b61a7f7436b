#pragma once

// A one-pass sum. `work` is `blocks` partial sums and then a ticket, which starts at 0 and is left 0.
// Every instantiation is right at every n, launched any number of times.
template <int blocks>
__global__ void sum(const float* x, float* out, float* work, int n) {
  __shared__ float part[8];
  __shared__ bool is_last;
  const auto block_sum = [&](float s) {
    for (int d = 16; d; d /= 2) s += __shfl_xor_sync(~0u, s, d);
    __syncthreads();
    if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = s;
    __syncthreads();
    s = 0;
    for (float p : part) s += p;
    return s;
  };
  float s = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += blocks * 256) s += x[i];
  s = block_sum(s);
  unsigned* ticket = (unsigned*)(work + blocks);
  if (threadIdx.x == 0) {
    work[blockIdx.x] = s;
    __threadfence();
    is_last = atomicAdd(ticket, 1) == blocks - 1;
  }
  __syncthreads();
  if (!is_last) return;
  s = 0;
  for (int i = threadIdx.x; i < blocks; i += 256) s += ((volatile float*)work)[i];
  s = block_sum(s);
  if (threadIdx.x == 0) {
    *out = s;
    *ticket = 0;
  }
}
