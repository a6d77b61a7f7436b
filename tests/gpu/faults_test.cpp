#include "gpu/gpu_project.hpp"

namespace autotune::testing {
namespace {

using GpuFaults = GpuTest;

TEST_F(GpuFaults, TheRightModeWinsAndEachOtherHasItsStatus) {
  project_.write("faults.cuh", read_file("tests/gpu/kernels/faults.cuh"));
  project_.write("space.yaml", read_file("tests/gpu/kernels/faults.yaml"));
  EXPECT_EQ(
      project_.json("space.yaml", crash_compiler_on("crashes_compiler"))["winners"][0]["parameters"]["mode"],
      "right");

  const std::map<std::string, std::pair<std::string, std::string>> expected{
      {"right", {"ok", ""}},
      {"writes_nothing", {"wrong_result", "was not written"}},
      {"gives_nan", {"wrong_result", "y[65535] is nan"}},
      {"gives_infinity", {"wrong_result", "y[65535] is inf"}},
      {"one_element_off", {"wrong_result", "y[65535] is"}},
      {"integer_off_by_one", {"wrong_result", "indices[65535] is 100065536, and should be 100065535"}},
      {"writes_border", {"wrong_result", "the reference leaves it unwritten"}},
      {"accumulates", {"wrong_result", "nan"}},
      {"skips_inout", {"wrong_result", "state["}},
      {"changes_input", {"wrong_result", "the input 'x' was changed"}},
      {"reads_past_input", {"wrong_result", "y[65535] is nan"}},
      {"leaves_scratch_dirty", {"wrong_result", "on a repeated launch"}},
      {"races", {"wrong_result", "y[65535] is 0"}},
      {"drops_ragged_end", {"wrong_result", "at n="}},
      {"fails_when_tiny", {"wrong_result", "at n=1:"}},
      {"overruns", {"out_of_bounds", "y[65536] was written"}},
      {"underruns", {"out_of_bounds", "indices[-1] was written"}},
      {"illegal_access", {"crash", "illegal memory access"}},
      {"traps", {"crash", ""}},
      {"asserts", {"crash", "n < 0"}},
      {"hangs", {"timeout", "still running"}},
      {"refused", {"over_limit", "allow 32"}},
      {"too_much_shared", {"over_limit", "shared"}},
      {"does_not_compile", {"compile_error", "this mode does not compile"}},
      {"crashes_compiler", {"compile_error", "signal 11"}},
      {"compiles_for_ever", {"timeout", "compiling took over"}}};
  const auto trials = project_.trials_by("mode");
  ASSERT_EQ(trials.size(), expected.size());
  for (const auto& [mode, verdict] : expected) {
    EXPECT_EQ(trials.at(mode).at("status"), verdict.first) << mode << ": " << trials.at(mode).at("cause");
    EXPECT_THAT(trials.at(mode).at("cause"), HasSubstr(verdict.second)) << mode;
  }
  for (const char* mode : {"drops_ragged_end", "illegal_access", "races"}) {
    const Ran ran =
        project_.autotune(trials.at(mode).at("reproduce").substr(std::string("autotune ").size()));
    EXPECT_THAT(ran.out, HasSubstr(": " + expected.at(mode).first + ": ")) << ran.err;
  }
}

TEST_F(GpuFaults, ABrokenReferenceStopsTheRunWithItsLikelyCause) {
  const std::vector<std::array<std::string, 3>> cases{
      {"float", "atomicAdd(y, x[threadIdx.x])", "role: inout"},
      {"int", "atomicAdd(y, 1)", "role: inout"},
      {"float", "*y = fmaxf(*y, x[0])", "role: inout"},
      {"float", "", "writes nothing to 'y'"},
      {"float", "*y = logf(-1 - x[0])", "NaN or infinite"},
      {"float", "y[threadIdx.x] = 1", "outside the buffer's 1 elements"},
      {"float", "y[1 << 26] = 1", "illegal memory access"}};
  for (const auto& [type, body, message] : cases) {
    write_space(fmt::format("__global__ void k(const float* x, {}* y) {{ {}; }}", type, body),
                fmt::format(R"(kernel: k
parameters: {{threads: [32, 64]}}
launch: {{block: threads, grid: 1}}
arguments:
  - {{name: x, type: float, count: 64, role: input, fill: uniform}}
  - {{name: y, type: {}, count: 1, role: output}}
)",
                            type));
    const Ran ran = project_.autotune("space.yaml");
    EXPECT_EQ(ran.status, 2) << body;
    EXPECT_THAT(ran.err, HasSubstr(message));
    EXPECT_FALSE(fs::exists(project_ / "out/tuned_params.h"));
  }
}

TEST_F(GpuFaults, ADefaultThatDropsRaggedEndsSuggestsRequires) {
  write_space("__global__ void k(float* y) { y[blockIdx.x * blockDim.x + threadIdx.x] = 1; }", R"(kernel: k
sizes: {n: [65536]}
parameters: {threads: [256, 64]}
launch: {block: threads, grid: n / threads}
arguments: [{name: y, type: float, count: n, role: output}]
)");
  const Ran ran = project_.autotune("space.yaml");
  EXPECT_THAT(ran.out, HasSubstr("none failed"));
  EXPECT_THAT(ran.err, HasSubstr("requires:"));
}

TEST_F(GpuFaults, BuffersThatDoNotFitAreListed) {
  write_space("__global__ void k(float* y) { *y = 1; }", R"(kernel: k
parameters: {threads: [32]}
launch: {block: threads, grid: 1}
arguments: [{name: y, type: float, count: 2**38, role: output}]
)");
  const Ran ran = project_.autotune("space.yaml");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("'y' 1048576 MiB"));
}

TEST_F(GpuFaults, AnotherProcessAtWorkIsNoticedAndTheRecordStands) {
  const std::string space = R"(kernel: k
parameters: {{threads: [32, 64]}}
launch: {{block: threads, grid: 1}}
arguments: [{{name: y, type: float, count: 1, role: output}}, {{name: ns, type: int64, value: {}}}]
)";
  project_.write("faults.cuh", read_file("tests/gpu/kernels/faults.cuh"));
  write_space("#include \"faults.cuh\"\n__global__ void k(float* y, long long ns) { spin(ns); *y = 1; }",
              fmt::format(fmt::runtime(space), 1000));
  project_.write("hog.yaml", "source: kernel.cuh\n" + fmt::format(fmt::runtime(space), 500'000'000));
  ASSERT_EQ(project_.json("space.yaml")["disturbed"], false);

  const Ran ran =
      shell(fmt::format("({}) & hog=$!; sleep 1; ({}); status=$?; kill $hog; wait; exit $status",
                        project_.command("run hog.yaml"), project_.command("space.yaml --fresh")));
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, ::testing::AllOf(HasSubstr("another process is using the GPU"),
                                        HasSubstr("The record is left as it was")));
}

}  // namespace
}  // namespace autotune::testing
