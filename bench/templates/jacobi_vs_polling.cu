// Times the tuned Jacobi solver, and the same kernels in a loop that reads the flag after each iteration.
// memory_bound.py builds this as a library and calls it. The host's clock is used, as the host is in the
// loop.
#include <algorithm>
#include <chrono>

#include "jacobi_problem.cuh"
#include "tuned/jacobi.cuh"

namespace {

using bench::check;
using Problem = bench::JacobiProblem<float>;

constexpr int rounds = 41;

template <class Solve>
double microseconds_per_iteration(const Problem& problem, cudaStream_t stream, Solve solve) {
  problem.reset();
  const auto start = std::chrono::steady_clock::now();
  solve();
  check(cudaStreamSynchronize(stream));
  const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
  problem.verify();
  return elapsed.count() / problem.iterations_needed;
}

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

}  // namespace

/// Writes the microseconds per iteration of the tuned loop and the polling one, then the number of
/// iterations.
extern "C" void time_jacobi(int rows, int columns, double* results) {
  const Problem problem(rows, columns, 4.125f, 1e-3f);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  int* is_done = nullptr;
  check(cudaMallocHost(&is_done, sizeof *is_done));  // pinned, which is the quickest to copy to

  check(tuned::jacobi::init_scratch(problem.v.data(), problem.unsettled.data(), problem.done.data(), rows,
                                    columns, stream));
  const auto solve_tuned = [&] {
    check(tuned::jacobi::launch(problem.u.data(), problem.v.data(), problem.f.data(), problem.diagonal,
                                problem.tolerance, problem.unsettled.data(), problem.done.data(),
                                problem.iterations.data(), rows, columns, stream));
  };
  const auto chosen = tuned::jacobi::select(tuned::current_device(), rows, columns);
  const auto solve_polling = [&] {
    *is_done = 0;
    for (int i = 0; i < Problem::limit && *is_done == 0; ++i) {
      problem.launch_iteration(dim3(chosen.block_x, chosen.block_y), stream);
      check(cudaMemcpyAsync(is_done, problem.done.data(), sizeof *is_done, cudaMemcpyDeviceToHost, stream));
      check(cudaStreamSynchronize(stream));
    }
  };

  std::vector<double> tuned_times;
  std::vector<double> polling_times;
  for (int round = 0; round < rounds; ++round) {
    tuned_times.push_back(microseconds_per_iteration(problem, stream, solve_tuned));
    polling_times.push_back(microseconds_per_iteration(problem, stream, solve_polling));
  }
  results[0] = median(tuned_times);
  results[1] = median(polling_times);
  results[2] = problem.iterations_needed;
  check(cudaFreeHost(is_done));
  check(cudaStreamDestroy(stream));
}
