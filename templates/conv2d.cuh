// Filters a one-channel image with a square filter of odd width. The result has the image's size, and pixels
// outside the image count as 0. As in cuDNN, the filter is not mirrored:
//
//   out[y][x] = sum over i and j of filter[i][j] * image[y + i - radius][x + j - radius]
//
// A thread computes a small tile, so that each pixel it reads serves many sums. Where the pixels and the
// filter come from is a parameter: the kernel is given every source, and reads only the chosen ones.
#pragma once

namespace conv {

enum class Input { read_only, texture, shared };
enum class Filter { global, constant };

inline constexpr int max_filter_width = 15;

/// For Filter::constant. A narrower filter fills the start, with no gaps between its rows.
/// Each translation unit has its own copy, so fill it in the one that launches.
__constant__ float constant_filter[max_filter_width * max_filter_width];

template <int width>
struct alignas(sizeof(float) * width) Vector {
  float elements[width];
};

/// The filter's radius in whole vectors, so that reading around an aligned pixel stays aligned.
template <int filter_width, int step>
inline constexpr int halo = (filter_width / 2 + step - 1) / step * step;

// A source of pixels reads `step` neighbours at once, from an x that is a multiple of `step`.

template <int vector_width>
struct ReadOnlySource {
  static constexpr int step = vector_width;
  const float* pixels;
  int width;
  int height;

  /// The width is a multiple of `step`, so a vector lies wholly inside or wholly outside.
  __device__ Vector<step> read(int x, int y) const {
    const auto* address =
        reinterpret_cast<const Vector<step>*>(pixels + static_cast<long long>(y) * width + x);
    Vector<step> vector{};
    if (static_cast<unsigned>(x) < width && static_cast<unsigned>(y) < height) vector = *address;
    return vector;
  }
};

/// The texture unit checks the bounds, given border addressing.
struct TextureSource {
  static constexpr int step = 1;
  cudaTextureObject_t texture;

  __device__ Vector<step> read(int x, int y) const { return {tex2D<float>(texture, x + 0.5f, y + 0.5f)}; }
};

/// The part of the image that a block needs, in shared memory.
template <int columns, int rows, int vector_width>
struct SharedSource {
  static constexpr int step = vector_width;
  float* pixels;
  int left;
  int top;

  template <int threads, class Source>
  __device__ void fill(const Source& image) const {
    constexpr int per_row = columns / Source::step;
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    // Unrolled, so that many loads are in flight before the first store waits for one.
#pragma unroll 12
    for (int first = 0; first < rows * per_row; first += threads) {
      const unsigned i = first + thread;
      if (first + threads <= rows * per_row || i < rows * per_row)
        reinterpret_cast<Vector<Source::step>*>(pixels)[i] =
            image.read(left + i % per_row * Source::step, top + i / per_row);
    }
    __syncthreads();
  }

  __device__ Vector<step> read(int x, int y) const {
    return *reinterpret_cast<const Vector<step>*>(pixels + (y - top) * columns + (x - left));
  }
};

/// Computes the tile whose first pixel is (x, y). A pass applies `unroll` rows of the filter, and reads each
/// row of pixels that they touch once. So more unrolling means fewer reads, but more code and registers.
template <int filter_width, int unroll, class Source, int tile_x, int tile_y>
__device__ void filter_tile(const Source& source, const float* filter, int x, int y,
                            float (&sums)[tile_y][tile_x]) {
  constexpr int radius = filter_width / 2;
  constexpr int margin = halo<filter_width, Source::step>;

#pragma unroll 1
  for (int first = 0; first < filter_width; first += unroll) {
#pragma unroll
    for (int row = 0; row < tile_y + unroll - 1; ++row) {
      float window[tile_x + 2 * margin];
#pragma unroll
      for (int i = 0; i < tile_x + 2 * margin; i += Source::step) {
        const auto vector = source.read(x - margin + i, y - radius + first + row);
#pragma unroll
        for (int j = 0; j < Source::step; ++j) window[i + j] = vector.elements[j];
      }

#pragma unroll
      for (int i = 0; i < unroll; ++i) {
        if (row - i < 0 || row - i >= tile_y) continue;
#pragma unroll
        for (int j = 0; j < filter_width; ++j) {
          const float weight = filter[(first + i) * filter_width + j];
#pragma unroll
          for (int column = 0; column < tile_x; ++column)
            sums[row - i][column] += weight * window[margin - radius + column + j];
        }
      }
    }
  }
}

}  // namespace conv

/// Launch blocks of block_x x block_y threads, each thread for tile_x x tile_y pixels, to cover the image.
///
/// `image`, `out` and `width` are aligned to `vector_width` floats. `texture` holds the same pixels as
/// `image`, with border addressing and point filtering, and conv::constant_filter the same weights as
/// `filter`.
template <int filter_width, int block_x, int block_y, int tile_x, int tile_y, int unroll, int vector_width,
          conv::Input input, conv::Filter filter_memory>
__global__ void __launch_bounds__(block_x* block_y)
    conv2d(const float* __restrict__ image, cudaTextureObject_t texture, const float* __restrict__ filter,
           float* __restrict__ out, int width, int height) {
  using namespace conv;
  static_assert(filter_width % 2 == 1 && filter_width % unroll == 0, "an odd filter, in whole passes");
  static_assert(filter_memory == Filter::global || filter_width <= max_filter_width, "the filter must fit");
  static_assert(tile_x % vector_width == 0, "a tile's row is made of whole vectors");

  const int block_left = blockIdx.x * (block_x * tile_x);
  const int block_top = blockIdx.y * (block_y * tile_y);
  const int x = block_left + threadIdx.x * tile_x;
  const int y = block_top + threadIdx.y * tile_y;
  const float* const weights = filter_memory == Filter::constant ? constant_filter : filter;
  const ReadOnlySource<vector_width> read_only{image, width, height};

  float sums[tile_y][tile_x] = {};
  if constexpr (input == Input::read_only) {
    filter_tile<filter_width, unroll>(read_only, weights, x, y, sums);
  } else if constexpr (input == Input::texture) {
    filter_tile<filter_width, unroll>(TextureSource{texture}, weights, x, y, sums);
  } else {
    // Shared memory is aligned whatever the image's width, so a thread reads a row of its tile at once.
    static_assert(tile_x == 1 || tile_x == 2 || tile_x == 4, "a tile's row is one vector");
    constexpr int margin = halo<filter_width, tile_x>;
    constexpr int columns = block_x * tile_x + 2 * margin;
    constexpr int rows = block_y * tile_y + filter_width - 1;
    alignas(Vector<tile_x>) __shared__ float pixels[rows * columns];
    const SharedSource<columns, rows, tile_x> shared{pixels, block_left - margin,
                                                     block_top - filter_width / 2};
    shared.template fill<block_x * block_y>(read_only);
    filter_tile<filter_width, unroll>(shared, weights, x, y, sums);
  }

#pragma unroll
  for (int row = 0; row < tile_y; ++row) {
    float* const line = out + static_cast<long long>(y + row) * width + x;
#pragma unroll
    for (int column = 0; column < tile_x; column += vector_width) {
      Vector<vector_width> vector;
#pragma unroll
      for (int j = 0; j < vector_width; ++j) vector.elements[j] = sums[row][column + j];
      if (y + row < height && x + column < width)
        *reinterpret_cast<Vector<vector_width>*>(line + column) = vector;
    }
  }
}
