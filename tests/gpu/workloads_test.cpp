#include <cmath>
#include <cstring>

#include "gpu/gpu_project.hpp"

namespace autotune::testing {
namespace {

using GpuWorkloads = GpuTest;

std::string npy_of(const std::vector<float>& values) {
  std::string header =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({},), }}", values.size());
  header.resize(117, ' ');
  std::string data(values.size() * sizeof(float), '\0');
  std::memcpy(data.data(), values.data(), data.size());
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + "\n" + data;
}

TEST_F(GpuWorkloads, ReorderedSumsOfZeroMeanDataPassAtTheDefaultTolerance) {
  write_space(R"(__global__ void sum(const float* x, float* total, int n) {
  float part = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) part += x[i];
  atomicAdd(total, part);
})",
              R"(kernel: sum
sizes: {n: [1000, 65536, 1000000]}
parameters: {threads: [32, 128, 512], blocks: [1, 7, 32]}
launch: {block: threads, grid: blocks}
arguments:
  - {name: x, type: float, count: n, role: input, fill: normal}
  - {name: total, type: float, count: 1, role: inout, fill: 0}
  - {name: n, type: int, value: n}
)");
  expect_all_right(9);
}

TEST_F(GpuWorkloads, MacrosThreeDimensionsAndLargeSharedMemory) {
  write_space(R"(extern "C" __global__ void k(int* y, int n) {
  extern __shared__ int cells[];
  const int local = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  cells[KIB * 256 - 1 - local] = T;
  __syncthreads();
  const int a = blockIdx.x * blockDim.x + threadIdx.x, b = blockIdx.y * blockDim.y + threadIdx.y, c = blockIdx.z * blockDim.z + threadIdx.z;
  if (a < n && b < n && c < n) y[(c * n + b) * n + a] = a + 2 * b + 3 * c + cells[KIB * 256 - 1] - T;
})",
              R"(kernel: k
defines: {KIB: kib, T: 2 * kib}
sizes: {n: [64]}
parameters: {kib: [4, 60], depth: [1, 4], carveout: [0, 100]}
launch:
  block: {x: 8, y: 4, z: depth}
  grid:
    x: ceil_div(n, 8)
    y: ceil_div(n, 4)
    z: ceil_div(n, depth)
  shared_bytes: kib * 1024
  carveout: carveout
arguments: [{name: y, type: int, count: n * n * n, role: output}, {name: n, type: int, value: n}]
)");
  expect_all_right(8);
}

TEST_F(GpuWorkloads, FillsHoldWhatTheSpaceSays) {
  // With expected results from a file, no other draw is made. The last draw would have a narrower range.
  project_.write("true.npy", npy_of(std::vector<float>(8, 1)));
  write_space(R"(#include <cuda_bf16.h>
#include <cuda_fp16.h>
__global__ void k(const __half* h, const __nv_bfloat16* b, const double* d, const signed char* c, const long long* e,
                  const short* s, const float* r, float* verdicts, int n) {
  bool holds[8] = {true, true, true, true, true, true, true, true};
  double sum = 0, squares = 0;
  int lowest = 0, highest = 0;
  for (int i = 0; i < n; ++i) {
    holds[0] &= float(h[i]) >= -2 && float(h[i]) < 3;
    holds[1] &= float(b[i]) == 1.5f;
    holds[2] &= e[i] == 3LL * i - n;
    holds[3] &= s[i] == -7;
    holds[4] &= r[i] == i / 4.0f;
    sum += d[i], squares += d[i] * d[i];
    lowest = min(lowest, int(c[i])), highest = max(highest, int(c[i]));
  }
  holds[5] = fabs(sum / n) < 0.1;
  holds[6] = fabs(squares / n - 1) < 0.1;
  holds[7] = lowest == -3 && highest == 5;
  if (threadIdx.x < 8) verdicts[threadIdx.x] = holds[threadIdx.x];
})",
              R"(kernel: k
sizes: {n: [4099]}
requires: [n > 4000]
parameters: {threads: [32]}
launch: {block: threads, grid: 1}
arguments:
  - {name: h, type: half, count: n, role: input, fill: {uniform: [-2, 3]}}
  - {name: b, type: bfloat16, count: n, role: input, fill: 1.5}
  - {name: d, type: double, count: n, role: input, fill: normal}
  - {name: c, type: int8, count: n, role: input, fill: {uniform: [-3, 5]}}
  - {name: e, type: int64, count: n, role: input, fill: 3 * i - n}
  - {name: s, type: int16, count: n, role: input, fill: -7}
  - {name: r, type: float, count: n, role: input, fill: i / 4}
  - {name: verdicts, type: float, count: 8, role: output}
  - {name: n, type: int, value: n}
verify: {reference: {files: {verdicts: true.npy}}}
)");
  expect_all_right(1);
}

TEST_F(GpuWorkloads, FilesGiveInputsAndExpectedResults) {
  project_.write("x.npy", npy_of({1, 2, 3, 4, 0}));
  project_.write("y.npy", npy_of({12, 6, 4, 3, HUGE_VALF}));
  write_space(
      "template <int top> __global__ void k(const float* x, float* y) { y[threadIdx.x] = top / "
      "x[threadIdx.x]; }",
      R"(kernel: k<top>
parameters: {top: [12, 13]}
launch: {block: 5, grid: 1}
arguments:
  - {name: x, type: float, count: 5, role: input, fill: {file: x.npy}}
  - {name: y, type: float, count: 5, role: output}
verify: {reference: {files: {y: y.npy}}}
)");
  EXPECT_EQ(project_.json("space.yaml")["winners"][0]["parameters"]["top"], 12);
  EXPECT_EQ(project_.trials_by("top").at("13").at("status"), "wrong_result");
}

TEST_F(GpuWorkloads, InPlaceKernelsWithLargeStacksAndGrowingScratchOnAWarmCache) {
  write_space(R"(template <int cells> __global__ void k(double* x, int* scratch, int n) {
  volatile int stack[cells];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  stack[i % cells] = scratch[cells * 1000 - 1];
  x[i] = 2 * x[i] + stack[i % cells];
})",
              R"(kernel: k<cells>
sizes: {n: [10000]}
parameters: {cells: [1, 2000, 8]}
launch: {block: 128, grid: (n + 127) / 128}
arguments:
  - {name: x, type: double, count: n, role: inout, fill: uniform}
  - {name: scratch, type: int, count: cells * 1000, role: scratch, fill: 3}
  - {name: n, type: int, value: n}
measure: {l2: warm}
)");
  expect_all_right(3);
}

TEST_F(GpuWorkloads, TimesAreThoseOfTheKernel) {
  project_.write("faults.cuh", read_file("tests/gpu/kernels/faults.cuh"));
  write_space("#include \"faults.cuh\"\n__global__ void k(float* y, long long ns) { spin(ns); *y = 1; }",
              R"(kernel: k
parameters: {us: [300, 200, 100, 110]}
launch: {block: 32, grid: 1}
arguments: [{name: y, type: float, count: 1, role: output}, {name: ns, type: int64, value: 1000 * us}]
)");
  const nlohmann::json winner = project_.json("space.yaml")["winners"][0];
  EXPECT_EQ(winner["parameters"]["us"], 100);
  EXPECT_NEAR(winner["default_time_us"].get<double>() - winner["time_us"].get<double>(), 200, 3);
  // Between launches, an H100 takes about 1 us. The events would add 3 more.
  EXPECT_NEAR(winner["time_us"].get<double>(), 101, 1.8);
}

TEST_F(GpuWorkloads, NoLaunchOfARunGetsAnothersResults) {
  for (const char* l2 : {"cold", "warm"}) {
    write_space(R"(#include <cassert>
__global__ void k(float* x) {
  assert(x[threadIdx.x] < 1);
  x[threadIdx.x] += 2;
})",
                fmt::format(R"(kernel: k
parameters: {{threads: [32]}}
launch: {{block: threads, grid: 1}}
arguments: [{{name: x, type: float, count: 32, role: inout, fill: uniform}}]
measure: {{l2: {}}}
)",
                            l2));
    const nlohmann::json summary = project_.json("space.yaml");
    EXPECT_EQ(summary["variants"]["ok"], 1);
    EXPECT_THAT(summary["notes"].dump(), Not(HasSubstr("one at a time")));
  }
}

TEST_F(GpuWorkloads, ABufferThatCannotBeCopiedIsNamed) {
  write_space(
      "__device__ float total[32];\n__global__ void k(const float* x) { total[threadIdx.x] += "
      "x[threadIdx.x]; }",
      R"(kernel: k
parameters: {threads: [32]}
launch: {block: threads, grid: 1}
arguments:
  - {name: x, type: float, count: 32, role: input, fill: uniform}
  - {name: total, symbol: total, type: float, count: 32, role: inout, fill: 1}
)");
  EXPECT_THAT(project_.json("space.yaml")["notes"].dump(),
              HasSubstr("one at a time, and not back to back, where the kernel reaches 'total'"));
}

}  // namespace
}  // namespace autotune::testing
