// Times the tuned reduction and CUB's at the sizes on the command line, and prints a JSON object for each.
// reduce_vs_cub.py builds and runs it.
#include <cub/device/device_reduce.cuh>

#include "reduce.cuh"
#include "sum_problem.cuh"
#include "tuned/reduce.cuh"

namespace {

constexpr int rounds = 32;

void compare(bench::ColdTimer& timer, int n) {
  const bench::SumProblem sum(n);
  bench::check(tuned::reduce::init_scratch(sum.partials.data(), sum.ticket.data(), sum.n));
  const bench::Launch tuned_sum = [&](cudaStream_t stream) {
    return tuned::reduce::launch(sum.in.data(), sum.out.data(), sum.partials.data(), sum.ticket.data(), sum.n,
                                 stream);
  };

  size_t scratch_bytes = 0;
  bench::check(cub::DeviceReduce::Sum(nullptr, scratch_bytes, sum.in.data(), sum.out.data(), n));
  const bench::DeviceArray<char> scratch(scratch_bytes);
  const bench::Launch cub_sum = [&](cudaStream_t stream) {
    return cub::DeviceReduce::Sum(scratch.data(), scratch_bytes, sum.in.data(), sum.out.data(), n, stream);
  };

  sum.verify(tuned_sum);
  sum.verify(cub_sum);
  const std::vector<double> times = timer.race({tuned_sum, cub_sum}, rounds);
  std::printf("{\"gpu\": \"%s\", \"n\": %d, \"tuned_us\": %.4f, \"cub_us\": %.4f}\n",
              bench::current_device().name, n, times[0], times[1]);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an error of CUB's may end the benchmark
int main(int argc, char** argv) {
  bench::ColdTimer timer;
  for (int i = 1; i < argc; ++i) compare(timer, std::stoi(argv[i]));
}
