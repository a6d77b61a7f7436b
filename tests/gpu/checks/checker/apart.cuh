#pragma once

#include "rows.cuh"

// Has its own source, order of arguments and launch. A block checks one row.
static __global__ void check_row(const int* column, const int* x, int* wrong) {
  const int found = column[blockIdx.x];
  if (!is_a_column(found) || !is_largest(x + blockIdx.x * 1LL * columns, found)) atomicAdd(wrong, 1);
}
