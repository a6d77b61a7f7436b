#include <iostream>

#include "gpu/gpu_project.hpp"

namespace autotune::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::Not;

class GpuInsight : public GpuTest {
 protected:
  /// Sums 2^26 floats with 4-byte loads and 128 threads a block.
  void write_sum(const std::string& prefetch, int blocks_per_sm) const {
    write_space(R"(template <int prefetch>
__global__ void sum(const float* in, float* out, int n) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
  float total = 0;
#pragma unroll 1
  for (int i = thread; i < n; i += prefetch * threads) {
    float loaded[prefetch];
    for (int k = 0; k < prefetch; ++k) loaded[k] = i + k * threads < n ? in[i + k * threads] : 0;
    for (int k = 0; k < prefetch; ++k) total += loaded[k];
  }
  out[thread] = total;
})",
                fmt::format(R"(kernel: sum<prefetch>
sizes: {{n: [2**26]}}
parameters: {{prefetch: {0}}}
launch: {{block: 128, grid: device.sm_count * {1}}}
arguments:
  - {{name: in, type: float32, count: n, role: input, fill: uniform}}
  - {{name: out, type: float32, count: device.sm_count * {1} * 128, role: output}}
  - {{name: n, type: int32, value: n}}
measure: {{bytes: 4 * n, flops: n}}
)",
                            prefetch, blocks_per_sm));
  }

  std::string summary() const {
    const Ran ran = project_.autotune("space.yaml");
    std::cout << ran.out << ran.err;
    return ran.out;
  }

  /// `tool` is the start of a command line.
  Ran run_under(const std::string& tool, const std::string& options) const {
    return project_.autotune("run space.yaml " + options, tool);
  }
};

TEST_F(GpuInsight, OneLoadInFlightAndOneBlockPerSmIsBoundByLatency) {
  write_sum("[1]", 1);
  EXPECT_THAT(summary(), ContainsRegex("% +grid .*Bound by latency"));
}

TEST_F(GpuInsight, EightLoadsInFlightAndSixteenBlocksPerSmIsBoundByBandwidth) {
  write_sum("[8]", 16);
  EXPECT_THAT(summary(), ContainsRegex("Bound by bandwidth, at (7|8|9|10)[0-9]% of"));
}

TEST_F(GpuInsight, MultiplyAddsAreBoundByArithmeticUnlessTheyAreFew) {
  write_space(R"(__global__ void k(float* y, int n) {
  float a = threadIdx.x, b = a + 1;
#pragma unroll 64
  for (int i = 0; i < n; ++i) a = a * 0.999F + 1, b = b * 0.998F + 1;
  y[blockIdx.x * blockDim.x + threadIdx.x] = a + b;
})",
              R"(kernel: k
sizes: {n: [1, 65536]}
parameters: {threads: [256]}
launch: {block: threads, grid: device.sm_count * 4}
arguments: [{name: y, type: float, count: device.sm_count * 1024, role: output}, {name: n, type: int32, value: n}]
measure: {flops: 4 * n * device.sm_count * 1024}
)");
  EXPECT_THAT(
      summary(),
      ContainsRegex("n=1: Bound by launch overhead.*n=65536: Bound by arithmetic, at ([6-9]|10)[0-9]% of"));
}

TEST_F(GpuInsight, NcuSeesOneLaunchAndProfileComparesTwo) {
  if (shell("command -v ncu").status != 0) GTEST_SKIP() << "needs ncu";
  write_sum("[1, 8]", 1);
  const Ran ran = run_under("ncu --clock-control none --metrics gpu__time_duration.sum", "--set prefetch=8");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out, ContainsRegex("Profiling \"sum.*launched once for ncu"));
  EXPECT_THAT(ran.out, Not(ContainsRegex("== Profiling.*== Profiling")));

  const Ran profiled = project_.autotune("profile space.yaml --set prefetch=8");
  EXPECT_THAT(profiled.out, ContainsRegex("sectors per load request +4.0 +4.0")) << profiled.err;
  EXPECT_THAT(profiled.out, Not(HasSubstr(" -")));
}

TEST_F(GpuInsight, TheSanitizerReportsAnOverrunOfOneElement) {
  if (shell("command -v compute-sanitizer").status != 0) GTEST_SKIP() << "needs compute-sanitizer";
  write_space("__global__ void k(float* y, int shift) { y[threadIdx.x + shift] = 1; }", R"(kernel: k
parameters: {shift: [0, 1]}
launch: {block: 99, grid: 1}
arguments: [{name: y, type: float, count: 99, role: output}, {name: by, type: int32, value: shift}]
)");
  const Ran clean = run_under("compute-sanitizer", "");
  EXPECT_EQ(clean.status, 0) << clean.out << clean.err;
  EXPECT_THAT(clean.out, HasSubstr("ERROR SUMMARY: 0 errors"));
  const Ran overrun = run_under("compute-sanitizer", "--set shift=1");
  EXPECT_NE(overrun.status, 0);
  EXPECT_THAT(overrun.out, ContainsRegex("Invalid __global__ write of size 4.*of size 396 bytes"));
}

}  // namespace
}  // namespace autotune::testing
