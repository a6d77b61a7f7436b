// A step of stochastic gradient descent with momentum and weight decay, fused and in place.
#pragma once

namespace sgd_detail {

template <int width>
struct alignas(sizeof(float) * width) Vector {
  float elements[width];
};

}  // namespace sgd_detail

/// `vector_width` divides `n`. A thread loads `unroll` vectors of each array at a time. Any grid is right.
template <int block_size, int vector_width, int unroll>
__global__ void __launch_bounds__(block_size)
    sgd(float* __restrict__ weights, float* __restrict__ velocities, const float* __restrict__ gradients,
        long long n, float rate, float momentum, float decay) {
  using Floats = sgd_detail::Vector<vector_width>;
  auto* weight_vectors = reinterpret_cast<Floats*>(weights);
  auto* velocity_vectors = reinterpret_cast<Floats*>(velocities);
  const auto* gradient_vectors = reinterpret_cast<const Floats*>(gradients);
  constexpr long long tile = block_size * unroll;
  const long long count = n / vector_width;

#pragma unroll 1
  for (long long first = blockIdx.x * tile + threadIdx.x; first < count; first += gridDim.x * tile) {
    Floats weight[unroll] = {};
    Floats velocity[unroll] = {};
    Floats gradient[unroll] = {};
#pragma unroll
    for (int i = 0; i < unroll; ++i) {
      const long long at = first + i * block_size;
      if (at >= count) continue;
      weight[i] = weight_vectors[at];
      velocity[i] = velocity_vectors[at];
      gradient[i] = gradient_vectors[at];
    }
#pragma unroll
    for (int i = 0; i < unroll; ++i) {
#pragma unroll
      for (int j = 0; j < vector_width; ++j) {
        float& w = weight[i].elements[j];
        float& v = velocity[i].elements[j];
        v = fmaf(momentum, v, fmaf(decay, w, gradient[i].elements[j]));
        w = fmaf(-rate, v, w);
      }
      const long long at = first + i * block_size;
      if (at >= count) continue;
      weight_vectors[at] = weight[i];
      velocity_vectors[at] = velocity[i];
    }
  }
}
