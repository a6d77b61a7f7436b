// Counts the bytes of each value in one launch. Blocks add their counts to `totals`, and the last to finish
// moves those to `counts`. `totals` and `ticket` are 0 before the first launch, and again after each.
#pragma once

inline constexpr int bins = 256;

template <int block_size>
__global__ void histogram(const unsigned char* bytes, unsigned* counts, unsigned* totals, unsigned* ticket,
                          long long n) {
  __shared__ unsigned local[bins];
  __shared__ bool is_last;
  for (int bin = threadIdx.x; bin < bins; bin += block_size) local[bin] = 0;
  __syncthreads();

  const long long thread = blockIdx.x * block_size + threadIdx.x;
  const long long words = n / 4;
  for (long long i = thread; i < words; i += gridDim.x * block_size) {
    const unsigned word = reinterpret_cast<const unsigned*>(bytes)[i];
    for (int byte = 0; byte < 4; ++byte) atomicAdd(&local[(word >> 8 * byte) % bins], 1);
  }
  const long long single = 4 * words + thread;
  if (single < n) atomicAdd(&local[bytes[single]], 1);
  __syncthreads();

  for (int bin = threadIdx.x; bin < bins; bin += block_size) atomicAdd(&totals[bin], local[bin]);
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(ticket, 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;

  for (int bin = threadIdx.x; bin < bins; bin += block_size) {
    const unsigned total = atomicAdd(&totals[bin], 0);
    counts[bin] = total;
    totals[bin] = 0;
  }
  if (threadIdx.x == 0) *ticket = 0;
}
