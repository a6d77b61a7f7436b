#include "emit/cuda_project.hpp"
#include "emit/project.hpp"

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
  project.write("mark.cuh", "__global__ void mark(int*, long long) {}\n");
  EXPECT_THAT(project.run("make"), FailsSaying("not the arguments that it was tuned with"));
  EXPECT_THAT(project.run("nvcc -c out/tuned/mark.1.cu"),
              FailsSaying("make -f out/tuned/rules.mk mark.tuned.cpp"));
}

TEST(Launcher, BuildsWithNvccForTwoArchitectures) {
  const CudaProject project;
  EXPECT_THAT(project.build("-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90"),
              Succeeds());
}

}  // namespace
}  // namespace autotune::testing
