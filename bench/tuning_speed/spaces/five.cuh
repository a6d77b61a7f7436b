template <int threads>
__global__ void __launch_bounds__(threads)
    square(const float* __restrict__ in, float* __restrict__ out, long long n) {
  const long long i = static_cast<long long>(blockIdx.x) * threads + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}
