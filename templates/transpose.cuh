// Transposes a row-major matrix out of place: transpose<float, 256, 64, 64, 1, 4>.
//
// A block passes one tile through shared memory, so that both its reads and its writes run along rows.
#pragma once

namespace transposition {

/// Elements that one instruction loads or stores.
template <class T, int width>
struct alignas(sizeof(T) * width) Vector {
  T elements[width];
};

struct Position {
  int row;
  int column;
};

/// Where this thread's i-th vector starts in a tile of `columns` columns. A warp's vectors are adjacent.
template <int block_size, int width, int columns>
__device__ Position vector_position(int i) {
  const unsigned element = (i * block_size + threadIdx.x) * width;
  return {static_cast<int>(element / columns), static_cast<int>(element % columns)};
}

/// Where this block's tile starts in the input. Tiles that split a cache line should run close in time. That
/// matters more for writes, so blocks follow the output's rows, unless those are far longer than the input's.
template <int tile_rows, int tile_columns>
__device__ Position tile_position(int rows, int columns) {
  const bool follows_output = rows / 16 <= columns;
  const unsigned tiles_in_line =
      follows_output ? (rows - 1) / tile_rows + 1 : (columns - 1) / tile_columns + 1;
  const int line = blockIdx.x / tiles_in_line;
  const int place = blockIdx.x % tiles_in_line;
  if (follows_output) return {place * tile_rows, line * tile_columns};
  return {line * tile_rows, place * tile_columns};
}

}  // namespace transposition

/// Writes the transpose of `in`, which has `rows` rows of `columns` elements, to `out`.
///
/// The grid is one-dimensional, with a block for each tile. `padding` elements after each of the tile's rows
/// spread its columns over the banks. `vector_width` must divide `rows` and `columns`, and both pointers must
/// be aligned to a vector.
template <class T, int block_size, int tile_rows, int tile_columns, int padding, int vector_width>
__global__ void __launch_bounds__(block_size)
    transpose(const T* __restrict__ in, T* __restrict__ out, int rows, int columns) {
  using namespace transposition;
  using Vector = Vector<T, vector_width>;
  constexpr int vectors_per_thread = tile_rows * tile_columns / (block_size * vector_width);
  static_assert(vectors_per_thread * block_size * vector_width == tile_rows * tile_columns,
                "the threads share a tile evenly");
  static_assert(tile_rows % vector_width == 0 && tile_columns % vector_width == 0,
                "a tile is made of whole vectors in both directions");

  __shared__ T tile[tile_rows][tile_columns + padding];

  const Position corner = tile_position<tile_rows, tile_columns>(rows, columns);
  const int rows_left = rows - corner.row;
  const int columns_left = columns - corner.column;
  in += static_cast<long long>(corner.row) * columns + corner.column;
  out += static_cast<long long>(corner.column) * rows + corner.row;

  // All loads are in flight before the first is used.
  Vector loaded[vectors_per_thread] = {};
#pragma unroll
  for (int i = 0; i < vectors_per_thread; ++i) {
    const auto [row, column] = vector_position<block_size, vector_width, tile_columns>(i);
    if (row < rows_left && column < columns_left)
      loaded[i] = *reinterpret_cast<const Vector*>(in + static_cast<long long>(row) * columns + column);
  }
#pragma unroll
  for (int i = 0; i < vectors_per_thread; ++i) {
    const auto [row, column] = vector_position<block_size, vector_width, tile_columns>(i);
#pragma unroll
    for (int j = 0; j < vector_width; ++j) tile[row][column + j] = loaded[i].elements[j];
  }
  __syncthreads();

#pragma unroll
  for (int i = 0; i < vectors_per_thread; ++i) {
    const auto [column, row] = vector_position<block_size, vector_width, tile_rows>(i);
    Vector gathered;
#pragma unroll
    for (int j = 0; j < vector_width; ++j) gathered.elements[j] = tile[row + j][column];
    if (row < rows_left && column < columns_left)
      *reinterpret_cast<Vector*>(out + static_cast<long long>(column) * rows + row) = gathered;
  }
}
