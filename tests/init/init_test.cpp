#include <gmock/gmock.h>

#include "support/project.hpp"

namespace autotune::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Init : public ::testing::Test, public Project {
 protected:
  /// The space that `init` writes.
  std::string init(std::string_view source, const std::string& options = "") {
    write("mine.cu", source);
    std::filesystem::remove(path() / "mine.yaml");
    last = autotune("init mine.cu " + options);
    return last.status == 0 ? read("mine.yaml") : last.err;
  }

  /// Also expects nothing left to fill in, that `check` passes, and these parts.
  void expect_complete(std::string_view source, const std::vector<std::string>& parts,
                       const std::string& options = "") {
    const std::string space = init(source, options);
    for (const std::string& part : parts) EXPECT_THAT(space, HasSubstr(part));
    EXPECT_THAT(last.out, Not(HasSubstr("fill in")));
    const Ran checked = autotune("check mine.yaml");
    EXPECT_EQ(checked.status, 0) << checked.err << space;
  }

  static constexpr std::string_view elementwise = R"(
extern "C" __global__ void twice(const float* __restrict__ x, float* __restrict__ y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
})";

  Ran last;
};

TEST_F(Init, AnElementwiseKernelNeedsNothingMore) {
  expect_complete(elementwise,
                  {"block: block_size\n", "grid: ceil_div(n, block_size)", "# guess: the count",
                   "{name: x, type: float32, count: n, role: input, fill: uniform}",
                   "{name: y, type: float32, count: n, role: output}", "{name: n, type: int32, value: n}"});
  EXPECT_THAT(read("mine.yaml"), Not(HasSubstr("$schema"))) << "a build folder has no schema to point at";
}

TEST_F(Init, ReadsTemplatesAmidNamespacesAndComments) {
  expect_complete(
      R"cu(
// __global__ void commented(float* x) {}
#if 0
__global__ void disabled(float* x) {}
#endif
namespace outer { namespace { struct Unused { int a; }; } namespace in::ner {
using index = unsigned long long;
__device__ const char* text = "__global__ void quoted(float* x) { /*";
template <class A, class B> struct Pair {};
template <typename T, int kBlockSize = 128, unsigned ITEMS = 3, bool fused = true, class = Pair<int, Pair<T, T>>>
static __global__ void __launch_bounds__(kBlockSize, 2)
axpy(T a, T const* x /* in, */, T y[], const index count) {
  constexpr int tile = kBlockSize * ITEMS;
  for (int k = 0; k < ITEMS; ++k) {
    const index i = blockIdx.x * tile + k * kBlockSize + threadIdx.x;
    if (i < count) y[i] += a * x[i];
  }
}
}})cu",
      {"kernel: outer::in::ner::axpy<float, block_size, items, fused>", "items: [1, 2, 3, 4, 8]",
       "default: {block_size: 128, items: 3, fused: true}", "ceil_div(count, block_size * items)",
       "{name: y, type: float32, count: count, role: inout,", "{name: count, type: uint64, value: count}"});
}

TEST_F(Init, TunesTheMacrosOfTheChosenKernel) {
  constexpr std::string_view source = R"(
#ifndef MINE_CU
#define MINE_CU
#ifndef BLOCK_SIZE
#  define BLOCK_SIZE 64
#endif
#if !defined(USE_LDG)
#define USE_LDG 1
#endif
#ifndef OTHERS
#define OTHERS 2
#endif
#define FIXED 3
__global__ void other(int* out) { *out = OTHERS; }
__global__ void total(const int* in, int* sum, long n) {
  for (long i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += gridDim.x * BLOCK_SIZE)
#if USE_LDG
    atomicAdd(sum, FIXED * __ldg(in + i));
#else
    atomicAdd(sum, FIXED * in[i]);
#endif
}
#endif)";
  EXPECT_THAT(init(source), HasSubstr("choose one with --kernel: other, total"));
  EXPECT_THAT(init(source, "--kernel totl"), HasSubstr("did you mean 'total'?"));
  expect_complete(source,
                  {"name: total", "defines: {BLOCK_SIZE: block_size, USE_LDG: use_ldg}", "use_ldg: [0, 1]",
                   "device.sm_count * blocks_per_sm", "{name: sum, type: int32, count: 1, role: inout,"},
                  "--kernel total");
}

TEST_F(Init, FindsTheAxesOfATwoDimensionalKernel) {
  expect_complete(R"(
__global__ void __launch_bounds__(512) shade(const uchar4* in, float* out, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockDim.y * blockIdx.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  out[row * cols + col] = in[row * cols + col].x;
})",
                  {R"y(grid: ["ceil_div(cols, block_x)", "ceil_div(rows, block_y)"])y",
                   "block_x * block_y <= 512", "type: uchar4, count: rows * cols, role: input"});
}

TEST_F(Init, CheckPointsAtWhatIsLeftToFillIn) {
  init(R"(
#include <iostream>
__global__ void gather(const float* x, float* y, int n, int stride) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i * stride];
})");
  const Ran checked = autotune("check mine.yaml");
  EXPECT_EQ(checked.status, 2);
  EXPECT_THAT(checked.err, HasSubstr("TODO"));
  const int line = std::stoi(checked.err.substr(checked.err.find("mine.yaml:") + 10));
  EXPECT_THAT(last.out, HasSubstr("line " + std::to_string(line) + ": the value of stride"));
}

TEST_F(Init, HasNothingAgainstHeadersThatKernelsCanUse) {
  expect_complete("#include <cstdint>\n#include <cmath>\n#include <stdio.h>\n" + std::string(elementwise),
                  {});
  EXPECT_THAT(last.out, Not(HasSubstr("__CUDACC_RTC__")));
}

TEST_F(Init, PassesVectorsAndPointsStructsToFields) {
  expect_complete(R"(
__global__ void shift(const longlong2* x, float4* y, float2 by, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = {x[i].x + by.x, x[i].y + by.y, 0, 0};
})",
                  {"{name: x, type: longlong2, count: n,", "{name: y, type: float4, count: n,",
                   "{name: by, type: float2, value: 0.5}"});
  EXPECT_THAT(init("struct View { int n; }; __global__ void f(float* y, View view) { *y = view.n; }"),
              HasSubstr("{name: view, fields: [TODO]}"));
  EXPECT_THAT(last.out, HasSubstr("the members of the View"));
}

TEST_F(Init, GuessesNoGeometryThatItCannotSee) {
  const std::string space = init(R"(
struct Particle { float x, y; };
template <class Op> __global__ void step(Particle* particles, float* out) {
  extern __shared__ float buffer[];
  out[threadIdx.x] = Op()(particles[blockIdx.x], buffer);
})");
  for (const char* part :
       {"step<TODO>", "grid: TODO", "shared_bytes: TODO", "particles, type: TODO, count: TODO"}) {
    EXPECT_THAT(space, HasSubstr(part));
  }
}

TEST_F(Init, TakesOddNamesAndNeverOverwrites) {
  write("a b/my: kernel.cu", elementwise);
  ASSERT_EQ(autotune("init 'a b/my: kernel.cu'").status, 0);
  EXPECT_EQ(json("check 'a b/my: kernel.yaml'")["name"], "twice");
  write("a b/my: kernel.yaml", "edited");
  const Ran again = autotune("init 'a b/my: kernel.cu'");
  EXPECT_EQ(again.status, 2);
  EXPECT_THAT(again.err, HasSubstr("exists already"));
  EXPECT_EQ(read("a b/my: kernel.yaml"), "edited");
}

TEST_F(Init, ACutOffSourceIsRefusedOrDrafted) {
  EXPECT_THAT(init("__global__ void declared(float* x);"), HasSubstr("mine.cu: has no __global__ function"));
  for (size_t length = 0; length < elementwise.size(); length += 3) {
    init(elementwise.substr(0, length));
    EXPECT_EQ(last.status, length > elementwise.find('{') ? 0 : 2) << length << last.err;
  }
}

}  // namespace
}  // namespace autotune::testing
