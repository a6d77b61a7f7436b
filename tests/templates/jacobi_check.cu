// Runs templates/jacobi.cuh on the GPU, and exits 1 at the first wrong result. memory_bound_test.cpp builds
// it.
#include "jacobi_problem.cuh"

namespace {

/// On the host, so that a mistake which the template and its reference share is found too.
template <class T>
void check_equations(const bench::JacobiProblem<T>& problem) {
  const std::vector<T> u = download(problem.u);
  const std::vector<T> f = download(problem.f);
  const size_t columns = problem.columns;
  for (size_t i = 0; i < u.size(); ++i) {
    double residual = f[i] - static_cast<double>(problem.diagonal) * u[i];
    if (i % columns > 0) residual += u[i - 1];
    if (i % columns < columns - 1) residual += u[i + 1];
    if (i >= columns) residual += u[i - columns];
    if (i + columns < u.size()) residual += u[i + columns];
    constexpr double rounding = 1.01;
    if (!(std::abs(residual) <= rounding * problem.tolerance))
      bench::fail("cell " + std::to_string(i) + " misses its equation by " + std::to_string(residual));
  }
}

template <class T>
void check_grid(int rows, int columns, dim3 block) {
  const bench::JacobiProblem<T> problem(rows, columns, 6, 1e-3);
  for (const int surplus : {0, 3}) {
    problem.reset();
    for (int i = 0; i < problem.iterations_needed + surplus; ++i) problem.launch_iteration(block, nullptr);
    problem.verify();
    if (problem.done.read() == 0) bench::fail("the flag was not set");
    check_equations(problem);
  }
}

}  // namespace

int main() {
  check_grid<float>(1, 1, dim3(32, 4));
  check_grid<float>(1, 131, dim3(128, 1));
  check_grid<float>(35, 37, dim3(32, 8));
  check_grid<double>(67, 1, dim3(64, 4));
  check_grid<double>(16, 64, dim3(16, 3));
}
