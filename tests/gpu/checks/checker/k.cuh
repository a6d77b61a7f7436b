#pragma once

#include "../slow_down.cuh"
#include "rows.cuh"

enum Mode { first_of_equals, last_of_equals, skips_last_column };

// Finds a column that holds each row's largest value. Ties are common, and the first two modes are right.
template <Mode mode>
__global__ void argmax(const int* x, int* column, int rows) {
  if (mode != skips_last_column) slow_down();
  const long long row = blockIdx.x * 1LL * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  x += row * columns;
  int best = 0;
  for (int c = 0; c < (mode == skips_last_column ? columns - 1 : columns); ++c) {
    if (mode == last_of_equals ? x[c] >= x[best] : x[c] > x[best]) best = c;
  }
  column[row] = best;
}

// Takes all the kernel's arguments, and is launched as the kernel is.
static __global__ void check_all(const int* x, const int* column, int rows, int* wrong) {
  const long long row = blockIdx.x * 1LL * blockDim.x + threadIdx.x;
  if (row < rows && !(is_a_column(column[row]) && is_largest(x + row * columns, column[row]))) *wrong = 1;
}

// Passes over a number that is no column, and so accepts an output that was never written.
static __global__ void check_leniently(const int* x, const int* column, int rows, int* wrong) {
  const long long row = blockIdx.x * 1LL * blockDim.x + threadIdx.x;
  if (row < rows && is_a_column(column[row]) && !is_largest(x + row * columns, column[row])) *wrong = 1;
}
