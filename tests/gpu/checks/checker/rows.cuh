#pragma once

constexpr int columns = 8;

__device__ inline bool is_a_column(int column) { return column >= 0 && column < columns; }

__device__ inline bool is_largest(const int* row, int column) {
  for (int c = 0; c < columns; ++c) {
    if (row[c] > row[column]) return false;
  }
  return true;
}
