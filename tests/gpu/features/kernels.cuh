// Kernels for each kind of argument and launch, written as they would be in a real code base.
#pragma once

#include <cooperative_groups.h>

#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace app {

constexpr float largest_float = std::numeric_limits<float>::max();

struct View {
  std::int8_t shift;
  const float* data;
  float2 weights;
  short steps[3];
};

struct Settings {
  float bias;
  int32_t offset;
};

__constant__ float table[64];
__constant__ Settings settings;
__device__ unsigned total;

/// y = each of the arguments' contributions; `absent` is null.
template <int threads>
__global__ void combine(View view, int4 lanes, const float* absent, cudaTextureObject_t line,
                        cudaTextureObject_t plane, float4* y, int n) {
  static_assert(std::is_same<std::uint16_t, unsigned short>::value && FLT_MAX == largest_float &&
                INT_MAX > 0);
  const int i = static_cast<int>(blockIdx.x * threads + threadIdx.x);
  if (i >= n || absent != nullptr) return;
  y[i] = {view.data[i] * view.weights.y + static_cast<float>(view.shift + view.steps[2] + lanes.w),
          table[i % 64] + settings.bias + static_cast<float>(settings.offset), tex1Dfetch<float>(line, i),
          tex2D<float>(plane, static_cast<float>(i), 1) + std::fmin(0.0F, INFINITY)};
  atomicAdd(&total, 1);
}

__global__ void combine_reference(const float* data, float4* y, unsigned* count, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i == 0) *count += n;
  if (i < n) y[i] = {data[i] * 3 + 25, static_cast<float>(i % 64) + 7.5F, data[i], static_cast<float>(n + i)};
}

__global__ void make_offsets(int* offsets, int n) {
  for (int i = 0; i <= n; ++i) offsets[i] = i == 0 ? 0 : offsets[i - 1] + i % 3;
}

__global__ void lengths(const int* offsets, const int* padded, int* y, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  y[i] = padded[i] + (i < n ? offsets[i + 1] - offsets[i] : 0);
}

__global__ void lengths(const float*, float*) {}

/// Adds 1 to each element's right neighbour's value, which needs a barrier across the grid.
__global__ void rotate(int* x, int* spare, int n) {
  const auto grid = cooperative_groups::this_grid();
  for (auto i = grid.thread_rank(); i < static_cast<unsigned>(n); i += grid.size()) spare[i] = x[(i + 1) % n];
  grid.sync();
  for (auto i = grid.thread_rank(); i < static_cast<unsigned>(n); i += grid.size()) x[i] = spare[i] + 1;
}

__global__ void add_cluster_size(int* x, int stated, int n) {
  unsigned actual = 1;
#if __CUDA_ARCH__ >= 900
  actual = cooperative_groups::this_cluster().num_blocks();
#endif
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) x[i] += static_cast<int>(actual) - stated;
}

__global__ void halve(float* x, const int* done, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n && *done == 0) x[i] /= 2;
}

__global__ void test_small(const float* x, int* done, int* iterations) {
  if (*done != 0) return;
  ++*iterations;
  *done = x[0] <= 1 ? 1 : 0;
}

}  // namespace app
