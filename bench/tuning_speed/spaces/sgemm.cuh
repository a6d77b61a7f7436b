// c = a b for row-major n by n matrices, tiled in shared memory and in registers. A thread computes `rows` by
// `columns` elements. The block's tile and `depth` must divide n.
template <int threads_x, int threads_y, int columns, int rows, int depth, int padding>
__global__ void __launch_bounds__(threads_x* threads_y)
    multiply(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
  constexpr int threads = threads_x * threads_y;
  constexpr int width = threads_x * columns;
  constexpr int height = threads_y * rows;
  __shared__ float a_tile[depth][height + padding];
  __shared__ float b_tile[depth][width];
  const int thread = threadIdx.y * threads_x + threadIdx.x;
  const int left = blockIdx.x * width;
  const int top = blockIdx.y * height;

  float sums[rows][columns] = {};
  for (int first = 0; first < n; first += depth) {
    for (int i = thread; i < height * depth; i += threads)
      a_tile[i % depth][i / depth] = a[(top + i / depth) * n + first + i % depth];
    for (int i = thread; i < depth * width; i += threads)
      b_tile[i / width][i % width] = b[(first + i / width) * n + left + i % width];
    __syncthreads();
#pragma unroll 4
    for (int k = 0; k < depth; ++k) {
#pragma unroll
      for (int y = 0; y < rows; ++y) {
#pragma unroll
        for (int x = 0; x < columns; ++x)
          sums[y][x] =
              fmaf(a_tile[k][threadIdx.y * rows + y], b_tile[k][x * threads_x + threadIdx.x], sums[y][x]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int y = 0; y < rows; ++y) {
#pragma unroll
    for (int x = 0; x < columns; ++x)
      c[(top + threadIdx.y * rows + y) * n + left + x * threads_x + threadIdx.x] = sums[y][x];
  }
}
