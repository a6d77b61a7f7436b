#include "base/text.hpp"
#include "codegen/header.hpp"
#include "gpu/gpu_project.hpp"
#include "reader/reader.hpp"
#include "space/valid_set.hpp"

namespace autotune::testing {
namespace {

void copy_features(const Project& project) {
  fs::copy("tests/gpu/features", project.path(), fs::copy_options::recursive);
}

Ran build_launch_all(const Project& project, const std::string& architecture) {
  return shell(
      fmt::format("cd {} && make -s -f out/tuned/rules.mk capped.tuned.cpp && nvcc -std=c++17 -arch={} "
                  "-Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror "
                  "-Iout launch_all.cu capped.tuned.cpp -o launch_all",
                  shell_quote(project.path().string()), architecture));
}

/// A record in which the default has won.
Record record_of_defaults(const SpaceFile& file) {
  Record record{.space = file.name,
                .gpu = typical_device(90),
                .space_file = ".." / file.path.filename(),
                .definition = file.definition,
                .system_includes = {"cstdint", "cub/block/block_reduce.cuh"}};
  for (const Space& space : file.instances) {
    const Settings parameters = space.describe(default_config(space, record.gpu));
    record.instances.push_back(
        {space.instance, parameters, parameters, 0, {}, {{space.describe_size(space.sizes[0]), parameters}}});
  }
  return record;
}

TEST(Features, CompileInTheTunerAndThroughTheirLaunchers) {
  const Project project;
  copy_features(project);
  const Ran checked = project.autotune("check .");
  EXPECT_EQ(checked.status, 0) << checked.err;

  std::vector<Record> records;
  for (const SpaceFile& file : read_spaces({project.path()})) records.push_back(record_of_defaults(file));
  write_code(project / "out", generate_code(records));
  const Ran built = build_launch_all(project, "sm_90");
  EXPECT_EQ(built.status, 0) << built.err;
}

TEST(Features, ACapOnRegistersHoldsDespiteLaunchBounds) {
  const Project project;
  copy_features(project);
  const Ran ran = project.autotune("check capped.yaml --compile all");
  EXPECT_THAT(ran.out, ::testing::ContainsRegex(" 16 +32 +[1-9].*\n +8 +64 +.*\n +0 +([7-9].|1..) +0 "))
      << ran.err;
}

TEST(Features, AnArchitecturesOwnInstructionsNeedThatArchitecture) {
  const Project project;
  project.write("k.cu",
                R"(__global__ void k(int* y) { asm volatile("wgmma.fence.sync.aligned;"); *y = 1; })");
  project.write("space.yaml",
                "source: k.cu\nkernel: k\noptions: [-arch=sm_90a]\nlaunch: {block: 128, grid: 1}\narguments: "
                "[{name: y, type: int, count: 1, role: output}]\n");
  EXPECT_EQ(project.autotune("check space.yaml").status, 0);
  EXPECT_THAT(project.autotune("check space.yaml --arch sm_80").err, HasSubstr("but the GPU is an sm_80"));
}

using GpuFeatures = GpuTest;

TEST_F(GpuFeatures, AreTunedRightAndLaunchedAlikeByTheHeader) {
  copy_features(project_);
  const Ran tuned = project_.autotune(". --quiet");
  ASSERT_EQ(tuned.status, 0) << tuned.out << tuned.err;
  EXPECT_THAT(tuned.out, ::testing::Not(::testing::ContainsRegex("[0-9] failed")));
  EXPECT_EQ(tuned.err, "");
  const Ran built = build_launch_all(project_, "native");
  ASSERT_EQ(built.status, 0) << built.err;
  const Ran ran = shell(shell_quote((project_ / "launch_all").string()));
  EXPECT_EQ(ran.status, 0) << ran.out;
}

TEST_F(GpuFeatures, ALoopWhoseResultDependsOnItsControlIsWrong) {
  write_space("__global__ void k(int* count, int* done) { *done = ++*count >= 10; }", R"(kernel: k
parameters: {interval: [1, 5, 4]}
launch: {block: 1, grid: 1}
loop: {until: done, limit: 100, check_every: interval}
arguments: [{name: count, type: int, count: 1, role: inout, fill: 0}, {name: done, type: int, count: 1, role: scratch}]
)");
  EXPECT_EQ(project_.json("space.yaml")["variants"]["ok"], 2);
  EXPECT_THAT(project_.trials_by("interval").at("4").at("cause"),
              HasSubstr("count[0] is 12, and should be 10"));
}

}  // namespace
}  // namespace autotune::testing
