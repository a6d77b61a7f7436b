#pragma once

#include "../slow_down.cuh"

enum Mode { forwards, backwards, drops, duplicates, one_too_far, mixes_pairs };

__device__ inline void store(int& entry, const float*, int i) { entry = i; }
__device__ inline void store(float& entry, const float* x, int i) { entry = x[i]; }
__device__ inline void store(int2& entry, const float*, int i) { entry = {i, ~i}; }

// Lists the elements above 0.5, in any order. The first two modes are right. Every mode leaves the right
// count, so that only the list can give it away.
template <class Entry, Mode mode>
__global__ void keep(const float* x, Entry* list, int* count, int n) {
  if (mode == forwards || mode == backwards) slow_down();
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= n) return;
  const int i = mode == backwards ? n - 1 - thread : thread;
  if (x[i] <= 0.5f) return;

  const int slot = atomicAdd(count, 1);
  const bool slips = i % 16 == 7 && x[i - 1] > 0.5f;
  if (mode == drops && slips) return;
  Entry& entry = list[mode == one_too_far ? slot + 1 : slot];
  store(entry, x, mode == duplicates && slips ? i - 1 : i);
  if constexpr (mode == mixes_pairs) {
    // Two neighbours trade their second lanes, so each lane on its own still holds the right numbers.
    if ((i ^ 1) < n && x[i ^ 1] > 0.5f) entry.y = ~(i ^ 1);
  }
}
