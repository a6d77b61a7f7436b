// The solver that jacobi.cuh is checked against: one block runs the whole loop, so no loop control is
// involved. It adds in the same order, since a last bit that differs could move the stop by an iteration.
#pragma once

template <class T, int limit>
__global__ void __launch_bounds__(1024) jacobi_reference(T* u, T* v, const T* f, T diagonal, T tolerance,
                                                         int* iterations, int rows, int columns) {
  const auto right_side = [&](const T* grid, int i) {
    const auto at = [&](int row, int column) -> T {
      return row < 0 || row >= rows || column < 0 || column >= columns ? 0 : grid[row * columns + column];
    };
    const int row = i / columns;
    const int column = i % columns;
    return f[i] + ((at(row, column - 1) + at(row, column + 1)) + (at(row - 1, column) + at(row + 1, column)));
  };
  const auto relax = [&](const T* from, T* to) {
    for (int i = threadIdx.x; i < rows * columns; i += blockDim.x) to[i] = right_side(from, i) / diagonal;
    __syncthreads();
  };

  for (int iteration = 0; iteration < limit; ++iteration) {
    relax(u, v);
    relax(v, u);
    if (threadIdx.x == 0) ++*iterations;

    int misses = 0;
    for (int i = threadIdx.x; i < rows * columns; i += blockDim.x)
      if (!(fabs(fma(-diagonal, u[i], right_side(u, i))) <= tolerance)) ++misses;
    if (__syncthreads_count(misses) == 0) return;
  }
}
