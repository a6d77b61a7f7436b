// Solves diagonal * u - (the sum of u's four neighbours) = f on a grid, with u = 0 outside, by Jacobi's
// method. A diagonal of 4 gives Poisson's equation, and a larger one an implicit step of the heat equation.
//
// An iteration is four launches: sweep from u to v, sweep back, check_residual and finish_iteration. Once
// `*done` is set they change nothing, so the result is the same however seldom the flag is looked at.
// The first three take a thread for each cell, x along the rows, in blocks of any shape.
#pragma once

namespace jacobi {

struct Cell {
  int rows;
  int columns;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int column = blockIdx.x * blockDim.x + threadIdx.x;

  __device__ bool exists() const { return row < rows && column < columns; }
  __device__ long long index() const { return static_cast<long long>(row) * columns + column; }

  template <class T>
  __device__ T sum_of_neighbours(const T* grid) const {
    const T* here = grid + index();
    const T left = column > 0 ? here[-1] : 0;
    const T right = column < columns - 1 ? here[1] : 0;
    const T above = row > 0 ? here[-columns] : 0;
    const T below = row < rows - 1 ? here[columns] : 0;
    return (left + right) + (above + below);
  }
};

/// Writes to each cell of `next` the value that would solve its equation if its neighbours kept theirs.
template <class T>
__global__ void sweep(const T* __restrict__ current, T* __restrict__ next, const T* __restrict__ f,
                      T diagonal, const int* __restrict__ done, int rows, int columns) {
  const Cell cell{rows, columns};
  if (!cell.exists()) return;
  // The flag is tested last, so that its load and the others wait for memory together.
  const bool is_done = *done;
  const T value = (f[cell.index()] + cell.sum_of_neighbours(current)) / diagonal;
  if (!is_done) next[cell.index()] = value;
}

/// Sets `*unsettled` if any cell misses its equation by more than `tolerance`, or is NaN.
template <class T>
__global__ void check_residual(const T* __restrict__ u, const T* __restrict__ f, T diagonal, T tolerance,
                               int* __restrict__ unsettled, int rows, int columns) {
  const Cell cell{rows, columns};
  T residual = 0;
  if (cell.exists()) residual = fma(-diagonal, u[cell.index()], f[cell.index()] + cell.sum_of_neighbours(u));
  const bool is_settled = __syncthreads_and(fabs(residual) <= tolerance);
  if (!is_settled && threadIdx.x == 0 && threadIdx.y == 0) atomicOr(unsettled, 1);
}

/// The convergence test, for one thread. It counts the iteration, and clears `*unsettled` for the next.
template <class Count>
__global__ void finish_iteration(int* __restrict__ unsettled, int* __restrict__ done,
                                 Count* __restrict__ iterations) {
  *iterations += *done ? 0 : 1;
  *done = *unsettled == 0;
  *unsettled = 0;
}

}  // namespace jacobi
