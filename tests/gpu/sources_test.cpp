// Each folder of tests/gpu/sources is a source as a user might have it. It is judged by the program that is
// built from its launcher.
#include "base/text.hpp"
#include "gpu/gpu_project.hpp"

namespace autotune::testing {
namespace {

void copy_case(const Project& project, const std::string& name) {
  fs::copy("tests/gpu/sources/" + name, project.path(), fs::copy_options::recursive);
  fs::copy("tests/gpu/sources/launch_k.cu", project.path());
}

void append(const Project& project, const std::string& file, const std::string& text) {
  project.write(file, project.read(file) + text);
}

TEST(Sources, ThatNvccAcceptsCompile) {
  for (const char* name : {"child_launch", "computed_include", "headers", "own_cuda_h", "specialised_trait",
                           "symbols", "thrust_complex", "unnamed_namespace", "unroll_macro"}) {
    const Project project;
    copy_case(project, name);
    const Ran ran = project.autotune("check . --compile all");
    EXPECT_THAT(ran.out,
                ::testing::AllOf(HasSubstr("of which 0 failed"), ::testing::Not(HasSubstr("compile_error"))))
        << name << ran.err;
  }
}

TEST(Sources, TakeTheBranchOfTheToolkitsVersionUnderBothCompilers) {
  const Project project;
  copy_case(project, "version_macro");
  for (const std::string& environment : {std::string(), without_nvcc()})
    EXPECT_THAT(project.autotune("check k.yaml --compile all", environment).out,
                HasSubstr("b=64: compile_error"));
}

TEST(Sources, ACallThatNvccWouldDropIsRefused) {
  const Project project;
  copy_case(project, "std_array");
  const Ran ran = project.autotune("check k.yaml");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("options: [--expt-relaxed-constexpr]"));
}

TEST(Sources, AMacroThatNeverReachesTheKernelIsRefused) {
  const Project project;
  copy_case(project, "macro_overridden");
  const Ran overridden = project.autotune("check k.yaml");
  EXPECT_EQ(overridden.status, 2);
  EXPECT_THAT(overridden.err, ::testing::AllOf(HasSubstr("k.cuh:1: "), HasSubstr("#ifndef UNROLL")));
  const Ran misspelt = project.autotune("check typo.yaml");
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.err,
              ::testing::AllOf(HasSubstr("typo.yaml:3: "), HasSubstr("did you mean 'UNROLL'?")));
}

class GpuSources : public GpuTest {
 protected:
  /// Expects every variant to be right.
  nlohmann::json tune() const {
    const nlohmann::json summary = project_.json("k.yaml");
    for (const auto& [status, count] : summary["variants"].items())
      EXPECT_TRUE(status == "ok" || count == 0) << status;
    return summary;
  }

  /// Builds as the manual says, runs the program, and returns what it prints.
  std::string run_program(const std::string& files) const {
    const bool takes_macros = fs::exists(project_ / "out/tuned/rules.mk");
    const Ran ran = shell(fmt::format("cd {} && {} nvcc -std=c++17 -arch=native -Iout {} {} -o app && ./app",
                                      shell_quote(project_.path().string()),
                                      takes_macros ? "make -s -j -f out/tuned/rules.mk k.tuned.cpp &&" : "",
                                      files, takes_macros ? "k.tuned.cpp" : ""));
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    return ran.out;
  }

  void expect_macro_kernel_gives(const std::string& value) const {
    tune();
    run_program(fmt::format("-DEXPECTED={} launch_k.cu", value));
  }

  void expect_template_gives(const std::string& value) const {
    tune();
    run_program(
        fmt::format("-DEXPECTED={} --options-file out/tuned/k.options -include k.cuh launch_k.cu", value));
  }
};

TEST_F(GpuSources, AMacroInPragmaUnrollShips) {
  copy_case(project_, "unroll_macro");
  expect_macro_kernel_gives("4");
}

TEST_F(GpuSources, AnUnnamedNamespaceShips) {
  copy_case(project_, "unnamed_namespace");
  expect_macro_kernel_gives("5");
}

TEST_F(GpuSources, ASpecialisedTraitShips) {
  copy_case(project_, "specialised_trait");
  expect_macro_kernel_gives("5");
}

TEST_F(GpuSources, ThrustShips) {
  copy_case(project_, "thrust_complex");
  expect_template_gives("7.389056F");
}

TEST_F(GpuSources, StdArrayShipsWithItsOption) {
  copy_case(project_, "std_array");
  append(project_, "k.yaml", "options: [--expt-relaxed-constexpr]\n");
  expect_template_gives("15");
}

TEST_F(GpuSources, AChildLaunchShips) {
  copy_case(project_, "child_launch");
  expect_template_gives("5");
}

TEST_F(GpuSources, AChildLaunchShipsFromAKernelThatTakesMacros) {
  copy_case(project_, "child_launch");
  append(project_, "k.yaml", "defines: {ANY: 1}\n");
  expect_macro_kernel_gives("5");
}

TEST_F(GpuSources, AnArchitecturesOwnInstructionsShipInABuildThatDoesNotNameThem) {
  if (!shell("nvidia-smi --query-gpu=compute_cap --format=csv,noheader").out.starts_with("9.0"))
    GTEST_SKIP() << "needs sm_90";
  copy_case(project_, "own_instructions");
  expect_template_gives("5");
}

TEST_F(GpuSources, HeadersThatNvrtcLacksAreNoObstacle) {
  copy_case(project_, "headers");
  fs::copy("tests/gpu/sources/own_cuda_h", project_.path(), fs::copy_options::recursive);
  const Ran ran = project_.autotune(". --quiet");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(std::distance(fs::directory_iterator(*fs::directory_iterator(project_ / "out/records")), {}), 5);
}

TEST_F(GpuSources, AnEditToAComputedIncludeIsNoticedAndRebuilt) {
  copy_case(project_, "computed_include");
  EXPECT_EQ(tune()["winners"][0]["parameters"]["IMPL"], "fast");
  EXPECT_EQ(run_program("main.cu"), "42\n");

  project_.write("impl/fast.cuh", "__device__ inline float f(int i) { return -i; }\n");
  EXPECT_THAT(project_.autotune("status k.yaml").out, HasSubstr("impl/fast.cuh changed"));
  EXPECT_EQ(run_program("main.cu"), "-42\n");
  EXPECT_EQ(project_.json("k.yaml")["variants"]["wrong_result"], 1);
  EXPECT_EQ(run_program("main.cu"), "42\n");
}

TEST_F(GpuSources, TheCodeThatShipsHasTheRegistersThatWereMeasured) {
  copy_case(project_, "other_registers");
  tune();
  const fs::path record = fs::directory_iterator(project_ / "out/records")->path() / "relax.json";
  const nlohmann::json measured =
      nlohmann::json::parse(read_file(record))["instances"][0]["winners"][0]["insight"];
  EXPECT_EQ(run_program("main.cu"), measured["registers"].dump());
}

TEST_F(GpuSources, AProgramsOwnCopyOfASymbolMustBeSet) {
  copy_case(project_, "symbols");
  tune();
  run_program("main.cu");
}

TEST_F(GpuSources, ABuildForAnOlderArchitecturePassesOverRowsThatNeedANewerOne) {
  for (const char* architecture : {"", "-arch=sm_80"}) {
    const std::string program = shell_quote((project_ / "app").string());
    const Ran ran = shell(
        fmt::format("nvcc {0} -Itemplates -Iout tests/gpu/sources/other_architecture/main.cu -o {1} && {1}",
                    architecture, program));
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  }
}

}  // namespace
}  // namespace autotune::testing
