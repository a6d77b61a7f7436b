// Runs templates/transpose.cuh on the GPU, and exits 1 at the first wrong result. memory_bound_test.cpp
// builds it.
#include "host_arrays.cuh"
#include "transpose.cuh"

namespace {

template <class T, int block_size, int tile_rows, int tile_columns, int padding, int vector_width>
void check_shape(int rows, int columns) {
  const std::vector<T> values = bench::scattered_values<T>(static_cast<size_t>(rows) * columns, 0, 250);
  std::vector<T> expected(values.size());
  for (size_t i = 0; i < values.size(); ++i) expected[i % columns * rows + i / columns] = values[i];

  const bench::DeviceArray<T> in(values.size());
  const bench::DeviceArray<T> out(values.size());
  upload(values, in);
  const int grid = ((rows - 1) / tile_rows + 1) * ((columns - 1) / tile_columns + 1);
  poison(out);
  transpose<T, block_size, tile_rows, tile_columns, padding, vector_width>
      <<<grid, block_size>>>(in.data(), out.data(), rows, columns);
  expect_close(out, expected, 0, std::to_string(rows) + "x" + std::to_string(columns));
}

template <class T, int block_size, int tile_rows, int tile_columns, int padding, int vector_width>
void check_shapes() {
  for (const int rows : {vector_width, tile_rows, 2 * tile_rows + 3 * vector_width})
    for (const int columns : {vector_width, tile_columns, 2 * tile_columns - vector_width})
      check_shape<T, block_size, tile_rows, tile_columns, padding, vector_width>(rows, columns);
  // So tall that the blocks run in the other order.
  check_shape<T, block_size, tile_rows, tile_columns, padding, vector_width>(33 * tile_columns + vector_width,
                                                                             tile_columns + vector_width);
}

}  // namespace

int main() {
  check_shapes<float, 256, 32, 32, 1, 1>();
  check_shapes<float, 512, 64, 128, 1, 4>();
  check_shapes<float, 128, 512, 4, 0, 2>();
  check_shapes<double, 96, 6, 64, 1, 2>();
  check_shapes<unsigned char, 128, 64, 64, 4, 16>();
}
