// Template matching, fully unrolled: the sum of squared differences between a pattern and the image, at each
// of n by n places. The image is larger than that by the pattern's side less one. Macros: block_size_x,
// block_size_y, tile_size_x and tile_size_y (places for each thread), and row_padding.
constexpr int side = 15;

extern "C" __global__ void __launch_bounds__(block_size_x* block_size_y)
    match(const float* __restrict__ image, const float* __restrict__ pattern, float* __restrict__ scores,
          int n) {
  constexpr int threads = block_size_x * block_size_y;
  constexpr int width = block_size_x * tile_size_x;
  constexpr int height = block_size_y * tile_size_y;
  constexpr int window_width = width + side - 1;
  constexpr int window_height = height + side - 1;
  __shared__ float window[window_height][window_width + row_padding];
  __shared__ float wanted[side * side];
  const int thread = threadIdx.y * block_size_x + threadIdx.x;
  const int left = blockIdx.x * width;
  const int top = blockIdx.y * height;
  const int image_side = n + side - 1;

  for (int i = thread; i < side * side; i += threads) wanted[i] = pattern[i];
  for (int i = thread; i < window_height * window_width; i += threads) {
    const int y = top + i / window_width;
    const int x = left + i % window_width;
    window[i / window_width][i % window_width] =
        y < image_side && x < image_side ? image[y * image_side + x] : 0;
  }
  __syncthreads();

  float sums[tile_size_y][tile_size_x] = {};
#pragma unroll
  for (int dy = 0; dy < side; ++dy) {
#pragma unroll
    for (int dx = 0; dx < side; ++dx) {
#pragma unroll
      for (int y = 0; y < tile_size_y; ++y) {
#pragma unroll
        for (int x = 0; x < tile_size_x; ++x) {
          const float pixel =
              window[threadIdx.y + y * block_size_y + dy][threadIdx.x + x * block_size_x + dx];
          const float difference = pixel - wanted[dy * side + dx];
          sums[y][x] = fmaf(difference, difference, sums[y][x]);
        }
      }
    }
  }
#pragma unroll
  for (int y = 0; y < tile_size_y; ++y) {
#pragma unroll
    for (int x = 0; x < tile_size_x; ++x) {
      const int row = top + threadIdx.y + y * block_size_y;
      const int column = left + threadIdx.x + x * block_size_x;
      if (row < n && column < n) scores[row * n + column] = sums[y][x];
    }
  }
}
