// Which compiler a source gets, and that whatever reaches the header was measured as nvcc compiles it.
#include <boost/algorithm/string/replace.hpp>

#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

using ::testing::AllOf;

const std::string kernel(ScriptedProject::kernel);

/// Where the condition holds, the code is other code and has the mark that scripted faults go by. The
/// default's registers and length stay the same, so only measuring shows a difference.
std::string kernel_marked_if(const std::string& condition) {
  return fmt::format(R"(#if {}
__device__ int scripted_mark;
constexpr int offset = 100;
#else
constexpr int offset = 0;
#endif
template <int tile> __global__ void kernel(int* out, long long, long long) {{ *out = tile + offset; }}
)",
                     condition);
}

nlohmann::json whole_record(const ScriptedProject& project) {
  return nlohmann::json::parse(project.read(ScriptedProject::record));
}

TEST(Compilers, HostCodeSendsASourceToNvccAndTheSummarySaysWhy) {
  const ScriptedProject project;
  project.write("kernel.cuh", "#include <vector>\nnamespace {\n" + kernel +
                                  "}\nint main() { return std::vector<int>().size(); }\n");
  const Ran ran = project.autotune("space.yaml");
  EXPECT_THAT(ran.out,
              ::testing::ContainsRegex(
                  "Compiled with nvcc [0-9.]+, because NVRTC cannot compile the source .kernel.cuh.1"))
      << ran.err;
  EXPECT_EQ(project.recorded()["best"], variant(3, 64));
  EXPECT_EQ(whole_record(project)["fingerprint"]["compiler"], "nvcc");

  EXPECT_THAT(project.autotune("check space.yaml", without_nvcc()).err,
              HasSubstr("NVRTC compiles no host code"));
  project.rewrite({.more = "compiler: nvrtc"});
  EXPECT_THAT(project.autotune("check space.yaml").err, HasSubstr("`compiler: auto`"));
}

TEST(Compilers, NvccFindsKernelsOfEveryLinkage) {
  const std::string parameters = "(int* out, long long, long long) { *out = 1; }";
  for (const auto& [source, name] :
       {std::pair{"static __global__ void k" + parameters, "k"},
        {"namespace a { extern \"C\" __global__ void k" + parameters + " }", "a::k"},
        {"__global__ void k(const void*) {} __global__ void k" + parameters, "k(int*, long long, long long)"},
        {"template <int> __global__ void k(int*, long long, long long); template <> __global__ void k<2>" +
             parameters,
         "k<2>"}}) {
    for (const char* options : {"[]", "[-rdc=true]"}) {
      const ScriptedProject project({.parameters = "{threads: [32]}",
                                     .time_ns = "1",
                                     .more = fmt::format("compiler: nvcc\noptions: {}", options)});
      project.write("space.yaml",
                    boost::replace_first_copy(project.read("space.yaml"), "kernel<tile>", name));
      project.write("kernel.cuh", source);
      const Ran ran = project.autotune("check space.yaml");
      EXPECT_EQ(ran.status, 0) << source << ran.err;
    }
  }
}

TEST(Compilers, AMistakeIsReportedOnceByTheCompilerThatUnderstoodTheFile) {
  const ScriptedProject project;
  project.write("kernel.cuh", "#include <vector>\n" + kernel + "int main() { return misspelt; }\n");
  const Ran ran = project.autotune("check space.yaml");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err,
              AllOf(HasSubstr("kernel.cuh(4): error: identifier \"misspelt\""), Not(HasSubstr("vector"))));

  project.write("kernel.cuh", kernel + "template <int> __global__ void kernel(float*) {}\n");
  EXPECT_THAT(project.autotune("check space.yaml").err, HasSubstr("add its parameter list"));
}

TEST(Compilers, EitherAloneIsEnough) {
  const ScriptedProject project;
  EXPECT_THAT(project.autotune("space.yaml", without_nvcc()).out,
              HasSubstr("the code that nvcc builds is neither checked nor timed"));
  EXPECT_EQ(whole_record(project)["fingerprint"]["compiler"], "nvrtc");
  EXPECT_THAT(project.autotune("status space.yaml").out, HasSubstr("measured without nvcc"));

  const nlohmann::json summary = project.tune("", hide_nvrtc());
  EXPECT_EQ(summary["compiler"]["search"], "nvcc");
  EXPECT_EQ(winner_of(summary), variant(3, 64));
  EXPECT_EQ(project.autotune("space.yaml", hide_nvrtc() + " " + without_nvcc()).status, 3);
}

TEST(Compilers, OnesTimesAreNoBaselineForTheOthers) {
  const ScriptedProject project({.fault = "10"});
  project.write("kernel.cuh", kernel_marked_if("!defined(__CUDACC_RTC__)"));
  EXPECT_EQ(project.tune("", without_nvcc())["winners"][0]["time_us"], 10);
  EXPECT_EQ(project.tune("--fail-on-regression 5%")["winners"][0]["time_us"], 20);
}

TEST(Compilers, TheSameMachineCodeIsNotMeasuredTwice) {
  const ScriptedProject with_nvcc;
  const ScriptedProject without;
  EXPECT_EQ(with_nvcc.tune()["compiler"],
            (nlohmann::json{{"search", "nvrtc"}, {"finals", "nvcc"}, {"reason", ""}}));
  without.tune("", without_nvcc());
  constexpr size_t for_older_architectures = 2;  // the row and the default
  EXPECT_EQ(with_nvcc.measurements(), without.measurements() + for_older_architectures);
}

TEST(Compilers, AVariantThatIsWrongOnlyAsNvccCompilesItLoses) {
  const ScriptedProject project({.fault = "tile == 3 ? 9 : 0"});
  project.write("kernel.cuh", kernel_marked_if("!defined(__CUDACC_RTC__)"));
  const nlohmann::json summary = project.tune();
  EXPECT_NE(winner_of(summary)["tile"], 3);
  EXPECT_EQ(summary["variants"]["wrong_result"], 3);
}

TEST(Compilers, TheSearchGoesOnWithNvccWhereItsCodeRanksDifferently) {
  // Under NVRTC every seventh tile takes twice as long, which hides the best far down the ranking.
  const ScriptedProject project({.parameters = "{tile: {from: 1, to: 100}, threads: [64]}",
                                 .time_ns = "tile == 77 ? 9000 : 10000 + 20 * tile",
                                 .fault = "tile % 7 == 0 ? 10 : 0"});
  project.write("kernel.cuh", kernel_marked_if("defined(__CUDACC_RTC__)"));
  EXPECT_EQ(winner_of(project.tune("--out alone", without_nvcc())), variant(1, 64));
  const nlohmann::json summary = project.tune();
  EXPECT_EQ(winner_of(summary), variant(77, 64));
  EXPECT_THAT(summary["compiler"]["reason"].get<std::string>(), HasSubstr("differ in time"));

  const std::string shipped = project.shipped();
  const size_t measured = project.measurements();
  EXPECT_EQ(project.tune()["compiler"]["search"], "nvcc");
  EXPECT_LT(project.measurements() - measured, 50);
  EXPECT_EQ(project.shipped(), shipped);
}

TEST(Compilers, AStrayTimeIsNoReasonToLeaveNvrtc) {
  const ScriptedProject project({.parameters = "{tile: {from: 1, to: 12}, threads: [64]}"});
  project.write("kernel.cuh", kernel_marked_if("defined(__CUDACC_RTC__)"));
  const nlohmann::json summary = project.tune("", "SCRIPTED_STRAY_FROM=9 SCRIPTED_STRAY_TO=9");
  EXPECT_EQ(summary["compiler"]["search"], "nvrtc");
  EXPECT_EQ(winner_of(summary), variant(3, 64));
}

TEST(Compilers, VariantsThatFailOnlyUnderNvrtcGetAnotherChance) {
  const ScriptedProject project(
      {.parameters = "{tile: [1, 2, 3, 4], threads: [64]}", .more = "defines: {TILE: tile}"});
  project.write("kernel.cuh", "#if TILE > 1\n#include <vector>\n#endif\n" + kernel);
  EXPECT_EQ(project.json("check space.yaml --compile all")["failed"], 0);
  const nlohmann::json summary = project.tune();
  EXPECT_EQ(summary["variants"]["ok"], 4);
  EXPECT_EQ(winner_of(summary), variant(3, 64));
}

TEST(Compilers, ARowRecordsTheOldestArchitectureForWhichItIsRight) {
  const ScriptedProject project({.fault = "tile == 3 ? 9 : 0"});
  project.write("kernel.cuh", kernel_marked_if("__CUDA_ARCH__ < 800"));
  EXPECT_EQ(winner_of(project.tune()), variant(3, 64));
  EXPECT_THAT(project.read("out/tuned/space.cuh"), HasSubstr("oldest_architecture[] = {80, 75}"));
}

TEST(Compilers, FencedHostCodeThatOnlyTheUsersBuildCanCompileIsStillTuned) {
  const ScriptedProject project;
  project.write("kernel.cuh", kernel + "#ifndef __CUDACC_RTC__\n#include \"app/log.h\"\n#endif\n");
  const Ran ran = project.autotune("space.yaml");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("neither checked nor timed"), HasSubstr("app/log.h")));
}

TEST(Compilers, ASourceMayCallItsOwnLauncher) {
  for (const char* more : {"", "defines: {TILE: tile}"}) {
    const ScriptedProject project({.more = more});
    project.write("kernel.cuh", kernel + R"(#include "tuned/space.cuh"
int main() {
  tuned::space::dispatch(1, [](auto p) { kernel<p.tile><<<1, p.threads>>>(nullptr, 0, 0); });
  return tuned::space::launch(nullptr, tuned::space::best.tile, 4096);
})");
    project.tune();
    const std::string shipped = project.shipped();
    EXPECT_EQ(project.tune()["changes"].size(), 0);
    EXPECT_EQ(project.shipped(), shipped);
    EXPECT_EQ(project.autotune("status space.yaml").status, 0);
  }
}

TEST(Compilers, AKernelThatTakesValuesFromTheGeneratedHeaderIsRefused) {
  const ScriptedProject project;
  project.tune();
  for (const char* header : {"tuned_params.h", "out/tuned_params.h"}) {
    project.write("kernel.cuh", fmt::format(R"(#include "{}"
template <int tile> __global__ void kernel(int* out, long long, long long) {{ *out = TUNED_SPACE_THREADS; }})",
                                            header));
    const Ran ran = project.autotune("space.yaml");
    EXPECT_EQ(ran.status, 2) << header;
    EXPECT_THAT(ran.err, HasSubstr("device code takes values from tuned_params.h"));
  }
}

TEST(Compilers, NvccIsStoppedAtItsDeadlineAndLeavesNoFiles) {
  const ScriptedProject project({.parameters = "{tile: [1, 2], threads: [64]}",
                                 .more = "compiler: nvcc\nmeasure: {compile_timeout: 2s}"});
  project.write("kernel.cuh", R"(template <int depth, long path> __device__ int grow(int x) {
  if constexpr (depth == 0) return x; else return grow<depth - 1, 2 * path>(x) + grow<depth - 1, 2 * path + 1>(x);
}
template <int tile> __global__ void kernel(int* out, long long, long long) { *out = grow<tile == 2 ? 20 : 1, 0>(*out); })");
  fs::create_directory(project / "tmp");
  EXPECT_THAT(project.autotune("check space.yaml --compile all", "TMPDIR=tmp").out,
              HasSubstr("tile=2: timeout"));
  EXPECT_TRUE(fs::is_empty(project / "tmp"));
}

TEST(Compilers, AMacrosTextIsNoCommandForNvccsShell) {
  const ScriptedProject project({.more = R"x(options: ['-DTEXT="$(touch ran), `touch ran` \"q\" \\"'])x"});
  project.write("kernel.cuh",
                kernel + R"x(static_assert(sizeof TEXT == sizeof "$(touch ran), `touch ran` \"q\" \\");)x");
  const nlohmann::json summary = project.tune();
  EXPECT_EQ(summary["compiler"]["finals"], "nvcc");
  EXPECT_FALSE(fs::exists(project / "ran"));
}

TEST(Status, WarnsWhereTheLocalToolkitGivesARowAnotherOccupancy) {
  const ScriptedProject project;
  project.write("kernel.cuh", R"(template <int tile> __global__ void kernel(int* out, long long, long long) {
#ifndef __CUDACC_RTC__
  __shared__ int cells[10000];
  cells[*out] = 1;
  __syncthreads();
  *out = cells[threadIdx.x];
#endif
})");
  project.tune("", without_nvcc());
  const Ran ran = project.autotune("status space.yaml");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("the row 'tile=3 threads=64' needs"),
                             HasSubstr("an SM holds 5 blocks in place of 32")));
  EXPECT_EQ(project.tune()["compiler"]["search"], "nvcc");
  EXPECT_EQ(project.autotune("status space.yaml").err, "");
}

}  // namespace
}  // namespace autotune::testing
