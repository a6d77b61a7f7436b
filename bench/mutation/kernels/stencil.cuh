// A weighted sum of each element's neighbours within `radius`, with zeros beyond the ends.
#pragma once

template <int block_size, int radius>
__global__ void stencil(const float* in, const float* weights, float* out, long long n) {
  __shared__ float window[block_size + 2 * radius];
  const long long first = static_cast<long long>(blockIdx.x) * block_size;

  for (int i = threadIdx.x; i < block_size + 2 * radius; i += block_size) {
    const long long source = first + i - radius;
    window[i] = 0;
    if (source >= 0 && source < n) window[i] = in[source];
  }
  __syncthreads();

  float sum = 0;
  for (int i = 0; i <= 2 * radius; ++i) {
    const float weight = weights[i];
    sum += weight * window[threadIdx.x + i];
  }
  const long long target = first + threadIdx.x;
  if (target < n) out[target] = sum;
}
