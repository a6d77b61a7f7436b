// The squared distance from each query to its nearest point, by brute force. Both are triples of floats.
// Threads along x, of which there are at most 256, take `per_thread` queries each. Those along y share out
// the points, which pass through shared memory a tile at a time, either packed or as an array for each
// coordinate.
template <int per_thread, int tile, int unroll, int is_packed>
__global__ void nearest(const float* __restrict__ queries, const float* __restrict__ points,
                        float* __restrict__ distances, int query_count, int point_count) {
  __shared__ float4 packed[is_packed ? tile : 1];
  __shared__ float apart[3][is_packed ? 1 : tile];
  __shared__ unsigned least_bits[256 * per_thread];  // floats that are not negative order as their bits do
  const int threads = blockDim.x * blockDim.y;
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  const int block_queries = blockDim.x * per_thread;
  const int first_query = blockIdx.x * block_queries;

  // Beyond the end, the last query stands in.
  float3 own[per_thread];
  float least[per_thread];
#pragma unroll
  for (int q = 0; q < per_thread; ++q) {
    const int slot = q * blockDim.x + threadIdx.x;
    const float* query = queries + 3 * min(first_query + slot, query_count - 1);
    own[q] = {query[0], query[1], query[2]};
    least[q] = 3e38F;
    if (threadIdx.y == 0) least_bits[slot] = __float_as_uint(least[q]);
  }

  for (int first = 0; first < point_count; first += tile) {
    const int count = min(tile, point_count - first);
    for (int i = thread; i < count; i += threads) {
      const float* point = points + 3 * (first + i);
      if constexpr (is_packed) {
        packed[i] = {point[0], point[1], point[2], 0};
      } else {
        for (int axis = 0; axis < 3; ++axis) apart[axis][i] = point[axis];
      }
    }
    __syncthreads();
    const int share = (count + blockDim.y - 1) / blockDim.y;
    const int begin = threadIdx.y * share;
    const int end = min(begin + share, count);
#pragma unroll unroll
    for (int i = begin; i < end; ++i) {
      const float4 point = is_packed ? packed[i] : float4{apart[0][i], apart[1][i], apart[2][i], 0};
#pragma unroll
      for (int q = 0; q < per_thread; ++q) {
        const float x = own[q].x - point.x;
        const float y = own[q].y - point.y;
        const float z = own[q].z - point.z;
        least[q] = fminf(least[q], fmaf(z, z, fmaf(y, y, x * x)));
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int q = 0; q < per_thread; ++q)
    atomicMin(&least_bits[q * blockDim.x + threadIdx.x], __float_as_uint(least[q]));
  __syncthreads();
  for (int slot = thread; slot < block_queries && first_query + slot < query_count; slot += threads)
    distances[first_query + slot] = __uint_as_float(least_bits[slot]);
}
