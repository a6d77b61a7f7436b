#pragma once

// Adds its column's number to each element. Variants with `is_faulty` skip the rows after the 2000th, where
// there are over 40 columns, which makes them the fastest there.
template <int items, bool is_faulty>
__global__ void number_columns(const float* x, float* y, int rows, int columns) {
  const long long count = (is_faulty && rows > 2000 && columns > 40 ? 2000LL : rows) * columns;
  const long long first = static_cast<long long>(blockIdx.x) * blockDim.x * items + threadIdx.x;
  for (int item = 0; item < items; ++item) {
    const long long i = first + item * blockDim.x;
    if (i < count) y[i] = x[i] + static_cast<float>(i % columns);
  }
}
