#pragma once

#include "../slow_down.cuh"

// Adds its column's number to each element. One item for each thread is fastest up to 64 columns, and eight
// beyond. Variants with `is_faulty` skip the rows after the 2000th where there are over 40 columns, and so
// are fastest there.
template <int items, bool is_faulty>
__global__ void number_columns(const float* x, float* y, int rows, int columns) {
  if ((items == 1) == (columns > 64)) slow_down();
  const int count = (is_faulty && rows > 2000 && columns > 40 ? 2000 : rows) * columns;
  const int first = blockIdx.x * blockDim.x * items + threadIdx.x;
  for (int item = 0; item < items; ++item) {
    const int i = first + item * blockDim.x;
    if (i < count) y[i] = x[i] + static_cast<float>(i % columns);
  }
}
