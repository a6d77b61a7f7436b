// Whether a tuned macro reaches the kernel.
#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

/// `opening` stands before a kernel that stores `value`. The parameter `depth` is only the macro DEPTH.
Ran check_with(const std::string& opening, const std::string& value, const std::string& header = "") {
  const ScriptedProject project({.parameters = "{tile: [1, 2], threads: [32], depth: [4, 8]}",
                                 .more = "defines: {DEPTH: depth, TILE: tile}"});
  project.write("header.h", header);
  project.write(
      "kernel.cuh",
      fmt::format(
          "{}\ntemplate <int> __global__ void kernel(int* out, long long, long long) {{ *out = {}; }}\n",
          opening, value));
  return project.autotune("check space.yaml");
}

MATCHER_P(IsRefusedWith, text, "") {  // NOLINT(readability-identifier-naming): like GoogleMock's own
  *result_listener << "status " << arg.status << "\n" << arg.err;
  return arg.status == 2 && arg.err.find(text) != std::string::npos;
}

TEST(Macros, ThatTheSourceOverridesAreRefusedAtItsLine) {
  EXPECT_THAT(check_with("/* the same value\n as the default's */\n#define DEPTH 4", "DEPTH"),
              IsRefusedWith("kernel.cuh:3: this #define overrides"));
  EXPECT_THAT(check_with("#include \"header.h\"", "DEPTH", "#undef DEPTH\n#define DEPTH 2\n"),
              IsRefusedWith("header.h:2: this #define overrides"));
  EXPECT_THAT(check_with("\nconst int DEPTH = 4;", "DEPTH"), IsRefusedWith("kernel.cuh:2 declares DEPTH"));
}

TEST(Macros, ThatTheSourceOverridesAndRemovesAreRefused) {
  const std::string constant = "constexpr int depth = DEPTH;\n#undef DEPTH";
  EXPECT_THAT(check_with("#define DEPTH 2\n" + constant, "depth"),
              IsRefusedWith("kernel.cuh:1: this #define overrides"));
  EXPECT_EQ(check_with("#ifdef STANDALONE\n#define DEPTH 2\n#endif\n" + constant, "depth").status, 0);
}

TEST(Macros, ThatClashWithHostCodeAreNamed) {
  EXPECT_THAT(check_with("void run(int DEPTH);", "DEPTH"),
              IsRefusedWith("If kernel.cuh:1 means something else"));
}

TEST(Macros, ThatTheSourceOverridesForOneValueCostThatVariant) {
  const ScriptedProject project({.more = "defines: {TILE: tile}\noptions: [-DTILE=9]"});
  project.write("kernel.cuh", "#if TILE == 3\n#undef TILE\n#define TILE 2\n#endif\n" +
                                  std::string(ScriptedProject::kernel));
  EXPECT_THAT(project.autotune("check space.yaml --compile all").out,
              ::testing::ContainsRegex("tile=3: compile_error.*overrides the tuned macro TILE"));
}

TEST(Macros, ThatTheSourceNeverReadsAreRefused) {
  for (const char* opening : {"", "#ifndef DEPTH\n#define DEPTH 4\n#endif",
                              "// DEPTH\nconstexpr char text[] = \"DEPTH\", DEPTH_2 = 0;"})
    EXPECT_THAT(check_with(opening, "1"),
                IsRefusedWith("space.yaml:10: the parameter 'depth' changes nothing"))
        << opening;
}

TEST(Macros, ThatSomeBuildReadsAreAccepted) {
  for (const auto& [opening, value] :
       {std::pair{"#ifdef STANDALONE\n#define DEPTH 4\n#endif", "DEPTH"},
        {"#if __CUDA_ARCH__ >= 1000\nconstexpr int depth = DEPTH;\n#endif", "1"},
        {"#if __CUDA_ARCH__ >= 1000\n#include \"header.h\"\n#endif", "1"},
        {"#if TILE == 2\n#define HEADER \"header.h\"\n#include HEADER\n#endif", "1"},
        {"#define PASTE(a, b) a##b", "PASTE(DEP, TH)"}}) {
    const Ran ran = check_with(opening, value, "constexpr int depth = DEPTH;\n");
    EXPECT_EQ(ran.status, 0) << opening << ran.err;
  }
}

TEST(Macros, OfAT1FileOnlyWarn) {
  const Project project;
  project.write("k.cu", "extern \"C\" __global__ void k(int* y) { *y = 1; }\n");
  project.write(
      "k.json",
      R"({"ConfigurationSpace": {"TuningParameters": [{"Name": "UNUSED", "Type": "int", "Values": "[1, 2]"}]},
"KernelSpecification": {"Language": "CUDA", "KernelName": "k", "KernelFile": "k.cu", "GlobalSizeType": "CUDA",
  "GlobalSize": {"X": "1"}, "LocalSize": {"X": "1"},
  "Arguments": [{"Name": "y", "Type": "int32", "MemoryType": "Vector", "AccessType": "WriteOnly", "Size": 1, "FillType": "Constant", "FillValue": 0}]}})");
  const Ran ran = project.autotune("check k.json");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("'UNUSED' changes nothing"));
}

}  // namespace
}  // namespace autotune::testing
