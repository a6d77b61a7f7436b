#include "codegen/cuda_project.hpp"
#include "codegen/project.hpp"

namespace autotune::testing {
namespace {

TEST(Launcher, BehavesAgainstAFakeRuntime) {
  const Project project;
  const std::string space = project.text_of("faked.yaml");
  const std::vector<RowText> h100_rows{
      {"block=128 width=4 layout=row kib=0 cache=l1 carve=-1", "n=1024 stream=1", "", "n=8192"},
      {"block=128 width=4 layout=row kib=0 cache=shared carve=-1", "n=65536 stream=1", "n=8192", "n=262144"},
      {"block=512 width=1 layout=column kib=100 cache=l1 carve=25", "n=1048576 stream=1", "n=262144", ""}};
  project.emit(
      {project.record(space, h100(), h100_rows),
       project.record(space, h200(),
                      {{"block=512 width=4 layout=row kib=0 cache=equal carve=-1", "n=1024 stream=1"}})});
  const std::string flags = fmt::format("{} -pthread -Iout -isystem fake_cuda faked.cpp", Project::strict);
  EXPECT_THAT(project.run("clang++ -fsyntax-only " + flags), Succeeds());
  ASSERT_THAT(project.run("g++ " + flags), Succeeds());

  const Ran cases = project.run("./a.out");
  ASSERT_THAT(cases.out, ::testing::StartsWith("0\n"));
  for (const std::string_view number : lines_of(cases.out)) {
    EXPECT_THAT(project.run(fmt::format("./a.out {}", number)), Succeeds());
  }
}

TEST(Launcher, KeepsToWhatTheChecksFoundOfItsRows) {
  const Project project;
  Record record = project.record(project.text_of("needs.yaml"), h100(), {{"width=4", "rows=64 columns=64"}});
  InstanceRecord& tuned = record.instances.front();
  tuned.fills_scratch = true;
  tuned.code = {{.parameters = settings_from("width=4"),
                 .alignments = settings_from("view.inner.out=16"),
                 .limits = {settings_from("columns=65535"), int64_t{1} << 31}}};
  project.emit({record});
  EXPECT_THAT(
      project.run(fmt::format("g++ {} -Iout -isystem fake_cuda needs.cpp && ./a.out", Project::strict)),
      Succeeds());
  EXPECT_THAT(
      project.run("g++ -std=c++17 -fsyntax-only -DWITHOUT_SCRATCH -Iout -isystem fake_cuda needs.cpp"),
      FailsSaying("dispatch must fill it"));
}

TEST(Launcher, SizesScratchForABestThatIsNoRow) {
  const Project project;
  Record record = project.record(R"(
name: sum
source: kernel.cuh
kernel: k<blocks>
parameters: {blocks: [4, 8, 64]}
launch: {block: 32, grid: blocks}
arguments: [{name: out, type: int32, count: 1, role: output}, {name: work, type: int32, count: blocks, role: scratch}]
)",
                                 h100(), {{"blocks=8"}});
  record.instances.front().best = settings_from("blocks=64");
  project.emit({record});
  project.write("sum.cpp", R"(template <int> void k(int*, int*) {}
#include "tuned/sum.cuh"
int main() { return tuned::sum::scratch_bytes().work == 64 * sizeof(int) ? 0 : 1; })");
  EXPECT_THAT(project.run(fmt::format("g++ {} -Iout -isystem fake_cuda sum.cpp && ./a.out", Project::strict)),
              Succeeds());
}

TEST(Launcher, DropsTheGraphOfALoopAfterADeviceReset) {
  const Project project;
  project.emit({project.record(R"(
name: loop
source: kernel.cuh
kernel: k<block>
parameters: {block: [32]}
launch: {block: block, grid: 1}
loop: {until: done, limit: 9, control: graph}
arguments: [{name: done, type: int32, count: 1, role: output}]
)",
                               h100(), {{"block=32"}})});
  EXPECT_THAT(project.run(fmt::format("g++ {} -pthread -Iout -isystem fake_cuda graph_cache.cpp && ./a.out",
                                      Project::strict)),
              Succeeds());
}

TEST(Launcher, RefusesABuildThatDiffersFromTheTuning) {
  const CudaProject project;
  const std::string preprocess = "g++ -E -x c++ -Ifake_cuda -o /dev/null ";
  EXPECT_THAT(project.run(preprocess + "out/tuned/stamp.cuh"),
              FailsSaying("--options-file tuned/stamp.options"));

  project.write("changed.cpp",
                "template <class, int> void stamp(int*, int);\n#include \"tuned/stamp.cuh\"\n"
                "int main() { return tuned::stamp::i32::launch(nullptr, 1); }\n");
  EXPECT_THAT(
      project.run(
          "g++ -std=c++17 -fsyntax-only $(grep TUNED out/tuned/stamp.options) -Iout -Ifake_cuda changed.cpp"),
      FailsSaying("not the arguments that it was tuned with"));
}

TEST(Launcher, MakeRebuildsAnEditedKernelThatTakesMacrosAndNothingElse) {
  const CudaProject project;
  project.write("Makefile", "include out/tuned/rules.mk\nfirst: mark.tuned.cpp\n\ttouch $@\n");
  ASSERT_THAT(project.run("make -j2 && test -e first && make --question"), Succeeds());
  project.write("mark.cuh", project.text_of("mark.cuh") + "#error edited\n");
  EXPECT_THAT(project.run("make"), FailsSaying("edited"));
  project.write("mark.cuh", "#undef BLOCK\n#define BLOCK 64\n__global__ void mark(int*, int) {}\n");
  EXPECT_THAT(project.run("make"), FailsSaying("overrides the tuned macro BLOCK"));
  project.write("mark.cuh", "__global__ void mark(int*, long long) {}\n");
  EXPECT_THAT(project.run("make"), FailsSaying("not the arguments that it was tuned with"));
  EXPECT_THAT(project.run("nvcc -c out/tuned/mark.1.cu"),
              FailsSaying("make -f out/tuned/rules.mk mark.tuned.cpp"));
}

TEST(Launcher, KnowsWhichSymbolsHaveAnInitializer) {
  const Project project;
  project.write("kernel.cuh", R"(__constant__ int width;
__constant__ __align__(16) float zeros
    [4] = {};
__device__ int scale, one = 1;
__device__ int twice(int scale = 2) { return scale; }
__global__ void k(int* out) { *out = width + zeros[0] + scale + one + B; })");
  std::string space =
      "name: k\nsource: kernel.cuh\nkernel: k\ndefines: [B]\nparameters: {B: [1]}\nlaunch: {block: 1, grid: "
      "1}\n"
      "arguments:\n  - {name: out, type: int32, count: 1, role: output}\n";
  for (const char* name : {"width", "zeros", "scale", "one"})
    space += fmt::format("  - {{name: {0}, type: int32, value: 0, symbol: {0}}}\n", name);
  project.emit({project.record(space, h100(), {{"B=1"}})});
  ASSERT_THAT(project.run("make -f out/tuned/rules.mk k.tuned.cpp"), Succeeds());
  EXPECT_THAT(project.text_of("k.tuned.cpp"), ::testing::HasSubstr("\" zeros one \""));
}

TEST(Launcher, RefusesAnUnsetSymbolThatTheKernelUpdates) {
  using ::testing::HasSubstr;
  const Project project;
  project.write("kernel.cuh", R"(__device__ int total, count = 0, last;
__global__ void k() { last = total += B + ++count; })");
  const std::string space = R"(name: k
source: kernel.cuh
kernel: k
defines: [B]
parameters: {B: [1]}
launch: {block: 1, grid: 1}
arguments:
  - {name: total, type: int32, count: 1, role: inout, fill: 5, symbol: total}
  - {name: count, type: int32, count: 1, role: inout, fill: 0, symbol: count}
  - {name: last, type: int32, count: 1, role: output, symbol: last}
)";
  project.emit({project.record(space, h100(), {{"B=1"}})});
  EXPECT_THAT(project.text_of("out/tuned/k.cuh"),
              ::testing::AllOf(HasSubstr("\" total \")) return cudaErrorIllegalState"),
                               ::testing::Not(HasSubstr("\" last \""))));
  ASSERT_THAT(project.run("make -f out/tuned/rules.mk k.tuned.cpp"), Succeeds());
  EXPECT_THAT(project.text_of("k.tuned.cpp"), HasSubstr("\" count \""));
}

TEST(Launcher, BuildsWhenTheSpacesNamesAreAlsoGlobalsOrItsOwn) {
  const Project project;
  project.write("main.cu", R"(#include <cuda_fp16.h>
int columns;
template <int> __global__ void k(int*, __half*, int*, float) {}
#include "tuned/k.cuh"
int main() { return tuned::k::init_scratch(nullptr, nullptr, 1, 1, 1, 1) + tuned::k::launch(nullptr, nullptr, nullptr, 1, 1, 1, 1); }
)");
  project.emit({project.record(R"yaml(
name: k
source: kernel.cuh
kernel: k<a>
sizes: {b: [64], rows: [3], size: [2], columns: [1]}
parameters: {a: [1, 2]}
requires: [rows > 0 && columns > 0 || size == 2]
launch: {block: 32, grid: a * b}
arguments:
  - {name: s, type: int32, count: b * rows, role: scratch, fill: "i * size + rows"}
  - {name: t, type: float16, count: b, role: scratch, fill: "min(i, 3) / 2 + (i ^ rows)"}
  - {name: y, type: int32, count: 1, role: output}
  - {name: q, type: float32, value: "min(1.0 / a, 3)"}
)yaml",
                               h100(), {{"a=2", "b=64 rows=3 size=2 columns=1"}})});
  EXPECT_THAT(
      project.run("nvcc -std=c++17 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror -Iout -c main.cu"),
      Succeeds());
}

TEST(Launcher, BuildsWithNvccForTwoArchitectures) {
  const CudaProject project;
  EXPECT_THAT(project.build("-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90"),
              Succeeds());
}

}  // namespace
}  // namespace autotune::testing
