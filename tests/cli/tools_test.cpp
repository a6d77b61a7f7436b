#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

/// Returns the environment in which it is found.
std::string install_ncu(const ScriptedProject& project, const std::string& script) {
  project.write("tools/ncu", "#!/bin/sh\n" + script);
  fs::permissions(project / "tools/ncu", fs::perms::owner_all);
  return "PATH=\"$PWD/tools:$PATH\"";
}

TEST(Run, UnderAToolLaunchesOnceWithoutTheDefaultOrAnyCheck) {
  const ScriptedProject project({.fault = "tile == 2 ? 7 : 0"});
  const Ran ran = project.autotune("run space.yaml --set tile=2", "NV_SANITIZER_INJECTION_PORT_BASE=1");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("launched once for compute-sanitizer; its results were not checked"));
  EXPECT_EQ(project.measurements(), 1);
}

TEST(Run, DumpsSourcePtxAndCubin) {
  const ScriptedProject project;
  ASSERT_EQ(project.autotune("run space.yaml --set tile=3 --dump 'my dump'").status, 0);
  EXPECT_THAT(project.read("my dump/space.variant.cu"),
              ::testing::AllOf(HasSubstr("*out = tile"), HasSubstr("(kernel<3>)")));
  EXPECT_THAT(project.read("my dump/space.variant.ptx"), HasSubstr(".entry _Z6kernelILi3E"));
  EXPECT_THAT(project.read("my dump/space.variant.cubin"), ::testing::StartsWith("\177ELF"));

  project.write(
      "kernel.cuh",
      "template <int tile> __global__ void kernel(int*, long long, long long) { static_assert(tile != 4); }");
  EXPECT_THAT(project.autotune("run space.yaml --set tile=4 --dump 'my dump'").out,
              HasSubstr("compile_error"));
  EXPECT_THAT(project.read("my dump/space.variant.cu"), HasSubstr("(kernel<4>)"));
  EXPECT_FALSE(fs::exists(project / "my dump/space.variant.ptx"));
}

TEST(Profile, ShowsTheWinnerBesideTheDefaultAndLeavesTheClocksAlone) {
  const ScriptedProject project;
  project.tune();
  const Ran ran = project.autotune("profile space.yaml", install_ncu(project, R"sh(echo "$@" >> calls
case "$*" in *tile=3*) conflicts=12;; *) conflicts=1,234,567;; esac
echo '==PROF== Connected'
echo '"ID","Kernel Name","Metric Name","Metric Unit","Metric Value"'
echo '"0","kernel<3>(int *, long)","l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum","","'$conflicts'"'
echo '"0","kernel<3>(int *, long)","dram__throughput.avg.pct_of_peak_sustained_elapsed","%","n/a"'
)sh"));
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("bank conflicts +12 +1234567")) << ran.err;
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("DRAM throughput \\(%\\) +- +-"));
  EXPECT_THAT(project.read("calls"),
              ::testing::ContainsRegex(
                  "--clock-control none.*tile=3 --set threads=64.*--clock-control none.*tile=1"));
}

TEST(Profile, SaysWhyItCannot) {
  const ScriptedProject project;
  const auto expect_refusal = [&](const std::string& environment, const char* reason) {
    const Ran ran = project.autotune("profile space.yaml", environment);
    EXPECT_EQ(ran.status, 3);
    EXPECT_THAT(ran.err, HasSubstr(reason));
  };
  expect_refusal("PATH=/nowhere CUDA_HOME=/nowhere", "install Nsight Compute");
  expect_refusal(
      install_ncu(project, "echo '==ERROR== ERR_NVGPUCTRPERM - The user does not have permission'; exit 1"),
      "no permission");
  expect_refusal(install_ncu(project, "echo '==WARNING== No kernels were profiled.'"),
                 "No kernels were profiled");
}

}  // namespace
}  // namespace autotune::testing
