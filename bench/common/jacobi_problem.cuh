// The buffers for solving with templates/jacobi.cuh, a loop written by hand, and the right answer.
#pragma once

#include "host_arrays.cuh"
#include "jacobi.cuh"
#include "jacobi_reference.cuh"

namespace bench {

template <class T>
struct JacobiProblem {
  static constexpr int limit = 10000;

  int rows;
  int columns;
  T diagonal;
  T tolerance;
  size_t cells = static_cast<size_t>(rows) * columns;
  std::vector<T> guess = scattered_values<T>(cells, -1, 0);
  DeviceArray<T> u{cells};
  DeviceArray<T> v{cells};
  DeviceArray<T> f{cells};
  DeviceArray<int> unsettled{1};
  DeviceArray<int> done{1};
  DeviceArray<int> iterations{1};
  std::vector<T> solution;
  int iterations_needed = 0;

  JacobiProblem(int rows, int columns, T diagonal, T tolerance)
      : rows(rows), columns(columns), diagonal(diagonal), tolerance(tolerance) {
    upload(scattered_values<T>(cells, 0, 1), f);
    reset();
    jacobi_reference<T, limit>
        <<<1, 1024>>>(u.data(), v.data(), f.data(), diagonal, tolerance, iterations.data(), rows, columns);
    solution = download(u);
    iterations_needed = iterations.read();
    if (iterations_needed == limit) fail("the reference did not converge");
  }

  void reset() const {
    upload(guess, u);
    upload({0}, iterations);
    upload({0}, done);
  }

  void launch_iteration(dim3 block, cudaStream_t stream) const {
    const dim3 grid((columns - 1) / block.x + 1, (rows - 1) / block.y + 1);
    jacobi::sweep<<<grid, block, 0, stream>>>(u.data(), v.data(), f.data(), diagonal, done.data(), rows,
                                              columns);
    jacobi::sweep<<<grid, block, 0, stream>>>(v.data(), u.data(), f.data(), diagonal, done.data(), rows,
                                              columns);
    jacobi::check_residual<<<grid, block, 0, stream>>>(u.data(), f.data(), diagonal, tolerance,
                                                       unsettled.data(), rows, columns);
    jacobi::finish_iteration<<<1, 1, 0, stream>>>(unsettled.data(), done.data(), iterations.data());
  }

  /// Ends the program unless the solution and the number of iterations are exactly the reference's.
  void verify() const {
    const std::string what = "jacobi on " + std::to_string(rows) + "x" + std::to_string(columns);
    expect_close(iterations, {iterations_needed}, 0, what + ", iterations");
    expect_close(u, solution, 0, what);
  }
};

}  // namespace bench
