// The softmax that softmax.cuh is checked against: in double precision, by a block for each row, in three
// passes.
#pragma once

#include <cuda_bf16.h>

inline constexpr int softmax_reference_threads = 128;

template <class T>
__global__ void softmax_reference(const T* in, T* out, int /*rows*/, int columns) {
  constexpr int threads = softmax_reference_threads;
  __shared__ double maxima[threads];
  __shared__ double sums[threads];
  const long long start = static_cast<long long>(blockIdx.x) * columns;
  const auto element = [&](int column) -> double { return static_cast<float>(in[start + column]); };

  double maximum = element(0);
  for (int i = threadIdx.x; i < columns; i += threads) maximum = fmax(maximum, element(i));
  maxima[threadIdx.x] = maximum;
  __syncthreads();
  for (const double of_thread : maxima) maximum = fmax(maximum, of_thread);

  double sum = 0;
  for (int i = threadIdx.x; i < columns; i += threads) sum += exp(element(i) - maximum);
  sums[threadIdx.x] = sum;
  __syncthreads();
  double total = 0;
  for (const double of_thread : sums) total += of_thread;

  for (int i = threadIdx.x; i < columns; i += threads)
    out[start + i] = static_cast<T>(static_cast<float>(exp(element(i) - maximum) / total));
}
