// RMS norm of each row: y = x / sqrt(mean(x * x) + epsilon) * weight. It writes as much as it reads.
#pragma once

namespace norm_detail {

inline constexpr int warp_size = 32;
inline constexpr int max_block_size = 1024;

template <int width>
struct alignas(sizeof(float) * width) Vector {
  float elements[width];
};

template <int width>
__device__ float sum_of_squares(Vector<width> x) {
  float sum = 0;
#pragma unroll
  for (const float element : x.elements) sum += element * element;
  return sum;
}

template <int width>
__device__ Vector<width> scaled(Vector<width> x, Vector<width> weight, float scale) {
#pragma unroll
  for (int i = 0; i < width; ++i) x.elements[i] *= scale * weight.elements[i];
  return x;
}

/// Each thread gets the sum over its row of the block. All of the block's threads must call it, and only
/// once.
template <int threads_per_row>
__device__ float sum_over_row(float value) {
  constexpr int warps = threads_per_row / warp_size;
  __shared__ float of_warp[max_block_size / threads_per_row][warps];

#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2)
    value += __shfl_xor_sync(0xffffffff, value, distance);
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.y][threadIdx.x / warp_size] = value;
  __syncthreads();
  value = of_warp[threadIdx.y][threadIdx.x % warps];
#pragma unroll
  for (int distance = 1; distance < warps; distance *= 2)
    value += __shfl_xor_sync(0xffffffff, value, distance);
  return value;
}

}  // namespace norm_detail

/// A block is `threads_per_row` wide, and as high as the rows that it takes. `vector_width` divides
/// `columns`. A thread keeps its first `held` vectors in registers, and reads any others twice.
template <int threads_per_row, int vector_width, int held>
__global__ void __launch_bounds__(norm_detail::max_block_size)
    rms_norm(const float* __restrict__ x, const float* __restrict__ weight, float* __restrict__ y,
             long long rows, long long columns, float epsilon) {
  using namespace norm_detail;
  using Floats = Vector<vector_width>;

  const long long row = static_cast<long long>(blockIdx.x) * blockDim.y + threadIdx.y;
  // Threads beyond the last row have nothing to do, but must reach the barrier.
  const long long count = row < rows ? columns / vector_width : 0;
  const long long start = row < rows ? row * columns : 0;
  const auto* in = reinterpret_cast<const Floats*>(x + start);
  const auto* weights = reinterpret_cast<const Floats*>(weight);
  auto* out = reinterpret_cast<Floats*>(y + start);
  const long long first = threadIdx.x;
  const long long first_not_held = first + held * threads_per_row;

  Floats kept[held] = {};
#pragma unroll
  for (int i = 0; i < held; ++i) {
    const long long at = first + i * threads_per_row;
    if (at < count) kept[i] = in[at];
  }
  float sum = 0;
#pragma unroll 4
  for (long long at = first_not_held; at < count; at += threads_per_row) sum += sum_of_squares(in[at]);
#pragma unroll
  for (const Floats& each : kept) sum += sum_of_squares(each);

  const float scale = rsqrtf(sum_over_row<threads_per_row>(sum) / static_cast<float>(columns) + epsilon);

#pragma unroll
  for (int i = 0; i < held; ++i) {
    const long long at = first + i * threads_per_row;
    if (at < count) out[at] = scaled(kept[i], weights[at], scale);
  }
#pragma unroll 4
  for (long long at = first_not_held; at < count; at += threads_per_row)
    out[at] = scaled(in[at], weights[at], scale);
}
