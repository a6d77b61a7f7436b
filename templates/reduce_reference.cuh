// The sum that reduce.cuh is checked against: in double precision, by one block, and sharing no code with it.
#pragma once

inline constexpr int reference_threads = 1024;

template <class T>
__global__ void __launch_bounds__(reference_threads)
    reduce_reference(const T* in, T* out, T* /*partials*/, unsigned* /*ticket*/, long long n) {
  __shared__ double sums[reference_threads];

  double sum = 0;
#pragma unroll 32  // a lone block needs many loads in flight
  for (long long i = threadIdx.x; i < n; i += reference_threads) sum += in[i];
  sums[threadIdx.x] = sum;
  __syncthreads();

  if (threadIdx.x != 0) return;
  double total = 0;
  for (const double of_thread : sums) total += of_thread;
  *out = static_cast<T>(total);
}
