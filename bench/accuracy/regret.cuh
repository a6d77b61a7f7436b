// A long measurement of every variant of a reduction. regret.py generates the main() that lists them.
#pragma once

#include <optional>

#include "reduce.cuh"
#include "sum_problem.cuh"

namespace bench {

struct Variant {
  void (*kernel)(const float*, float*, float*, unsigned*, long long);
  unsigned grid;
  unsigned block;
  std::optional<unsigned> carveout;  ///< per cent; unset leaves it to the driver
};

inline cudaError_t launch(const Variant& variant, const SumProblem& sum, cudaStream_t stream) {
  cudaLaunchConfig_t config{};
  config.gridDim = variant.grid;
  config.blockDim = variant.block;
  config.stream = stream;
  cudaLaunchAttribute carveout{};
  if (variant.carveout) {
    carveout.id = cudaLaunchAttributePreferredSharedMemoryCarveout;
    carveout.val.sharedMemCarveout = *variant.carveout;
    config.attrs = &carveout;
    config.numAttrs = 1;
  }
  return cudaLaunchKernelEx(&config, variant.kernel, sum.in.data(), sum.out.data(), sum.partials.data(),
                            sum.ticket.data(), sum.n);
}

/// Prints each variant's time in microseconds, a line each.
inline void print_times(long long n, const std::vector<Variant>& variants) {
  constexpr int samples = 1024;
  const SumProblem sum(n);
  std::vector<Launch> launches;
  for (const Variant& variant : variants) {
    launches.emplace_back([&](cudaStream_t stream) { return launch(variant, sum, stream); });
    sum.verify(launches.back());
  }
  for (const double time : ColdTimer().race(launches, samples / ColdTimer::samples_per_round))
    std::printf("%.4f\n", time);
}

}  // namespace bench
