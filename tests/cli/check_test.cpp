#include "base/text.hpp"
#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

TEST(Check, CountsAndCompilesEachDistinctProgramOnce) {
  const ScriptedProject project({.more = "constraints: [tile * threads <= 256]"});
  project.write("kernel.cuh", R"(template <int tile> __global__ void kernel(int* out, long long, long long) {
  static_assert(tile != 2, "two is out");
  __shared__ int cells[100 * tile];
  cells[*out] = 1;
  __syncthreads();
  *out = cells[threadIdx.x];
})");
  EXPECT_EQ(project.json("check space.yaml --compile all"),
            (nlohmann::json{
                {"name", "space"}, {"combinations", 12}, {"valid", 10}, {"compiled", 4}, {"failed", 1}}));
  const Ran ran = project.autotune("check space.yaml --compile all --arch sm_75");
  EXPECT_THAT(ran.out, ::testing::ContainsRegex(" 3 +[1-9][0-9]* +0 +1200\n"));
  EXPECT_THAT(ran.out, HasSubstr("two is out"));
  EXPECT_FALSE(fs::exists(project / "out"));
}

TEST(Check, EstimatesASpaceThatIsTooTangledToCount) {
  const ScriptedProject project(
      {.parameters = "{tile: {from: 1, to: 1000}, threads: {from: 1, to: 1000}, a: {from: 1, to: 1000}}",
       .time_ns = "a",
       .more = "constraints: ['(tile * 1e6 + threads * 1e3 + a) % 7 < 3']"});
  const auto result = project.json("check space.yaml --compile none");
  EXPECT_EQ(result["estimated"], true);
  EXPECT_NEAR(result["valid"], 3e9 / 7, 1e7);
}

TEST(Check, ComparesTheArgumentsWithTheSignature) {
  const ScriptedProject project;
  const std::map<std::string, std::string> cases{
      {"int*, long long", "the kernel takes 2 arguments, but the space gives it 3"},
      {"int*, int, long long",
       "argument 2 ('time_ns') is a scalar int64 of 8 bytes, but the kernel takes an integer or pointer of "
       "4"},
      {"int*, long long, double",
       "argument 3 ('fault') is a scalar int64 of 8 bytes, but the kernel takes a floating-point number"},
      {"int4, long long, long long",
       "argument 1 ('out') is a pointer of 8 bytes, but the kernel takes a value of 16"}};
  for (const auto& [signature, message] : cases) {
    project.write("kernel.cuh", fmt::format("template <int> __global__ void kernel({}) {{}}", signature));
    for (const char* arguments : {"check space.yaml", "space.yaml"}) {
      const Ran ran = project.autotune(arguments);
      EXPECT_EQ(ran.status, 2);
      EXPECT_THAT(ran.err, HasSubstr("space.yaml:2: in the default variant, " + message));
    }
  }
  EXPECT_EQ(project.measurements(), 0);
}

TEST(Check, NeverUsesCodeCachedFromAnEarlierInclude) {
  const ScriptedProject project({.more = "include_dirs: [more]"});
  const std::vector<std::string> directives{"#include \"limit.h\"", "  #  include <limit.h>",
                                            "#define NAME \"limit.h\"\n#include NAME",
                                            "#define S(x) #x\n#define NAME(x) S(x.h)\n#include NAME(limit)"};
  for (const std::string& directive : directives) {
    project.write("kernel.cuh", directive + "\n" + std::string(ScriptedProject::kernel));
    project.write("more/limit.h", "");
    EXPECT_EQ(project.autotune("check space.yaml").status, 0) << directive;
    project.write("more/limit.h", "#error edited\n");
    EXPECT_THAT(project.autotune("check space.yaml").err, HasSubstr("edited")) << directive;
  }
}

TEST(Check, SeesWhatAPreambleIncludes) {
  const ScriptedProject project({.more = "defines: {TILE: tile}\npreamble: '#include \"settings.h\"'"});
  project.write("settings.h", "");
  EXPECT_EQ(project.autotune("check space.yaml").status, 0);
  project.write("settings.h", "#error edited\n");
  EXPECT_THAT(project.autotune("check space.yaml").err, HasSubstr("edited"));
}

TEST(Check, ANameThatClashesWithARecordIsRefusedBeforeTuning) {
  const ScriptedProject project;
  project.tune();
  const size_t measurements = project.measurements();
  project.write("Space.yaml", project.read("space.yaml"));
  EXPECT_EQ(project.autotune("Space.yaml").status, 2);
  EXPECT_EQ(project.measurements(), measurements);
}

TEST(Check, TakesSourcesAsPeopleSaveThem) {
  const ScriptedProject project;
  project.write("mes données/space.yaml", project.read("space.yaml"));
  project.write("mes données/kernel.cuh",
                "\xEF\xBB\xBF#include \"déjà vu.h\"\r\n" + std::string(ScriptedProject::kernel));
  project.write("mes données/déjà vu.h", "\xEF\xBB\xBF// caf\xE9\r\n");
  EXPECT_EQ(winner_of(project.json("'mes données/space.yaml' --out 'my out'")), variant(3, 64));
}

TEST(Check, FindsMistakesInOtherVariantsExpressions) {
  const ScriptedProject project({.time_ns = "1000 / (tile - 4)"});
  const Ran ran = project.autotune("check space.yaml --compile none");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, ::testing::AllOf(HasSubstr("space.yaml:8"), HasSubstr("zero")));
}

TEST(Check, AcceptsEveryShippedSpace) {
  const Project project;
  const Ran ran = project.autotune("check " + shell_quote(fs::absolute("spaces").string()));
  EXPECT_EQ(ran.status, 0) << ran.err;
}

TEST(Check, CountsEverySpaceOfTheBenchmarks) {
  const Project project;
  for (const char* folder :
       {"bench/accuracy", "bench/recovery", "bench/search", "bench/tuning_speed/spaces"}) {
    const Ran ran = project.autotune("check --compile none " + shell_quote(fs::absolute(folder).string()));
    EXPECT_EQ(ran.status, 0) << ran.err;
  }
}

TEST(Emit, TheCommittedCodeIsWhatTheCommittedRecordsGive) {
  const Project project;
  fs::copy("out", project / "out", fs::copy_options::recursive);
  EXPECT_THAT(project.autotune("emit").out, HasSubstr("No change")) << "run `autotune emit`, and commit";
}

TEST(Usage, MistakesExit2WithARemedy) {
  const ScriptedProject project;
  const std::map<std::string, std::string> cases{
      {"", "usage: autotune SPACE..."},
      {"chek space.yaml", "did you mean 'check'?"},
      {"space.yaml --dev 0", "unknown option --dev"},
      {"space.yaml --jobs -1", "--jobs takes a whole number from 1"},
      {"space.yaml --out --json", "--out"},
      {"space.yaml --time-limit soon", "such as 90s"},
      {"space.yaml --strategy exhaustiv", "did you mean 'exhaustive'?"},
      {"space.yaml --seed 1 --seed 2", "given twice"},
      {"emit stray", "usage: autotune emit"},
      {"emit --fresh", "--fresh has no meaning"},
      {"check space.yaml --arch sm_20", "cannot compile for sm_20"},
      {"run space.yaml --set tiel=1", "did you mean 'tile'?"},
      {"missing.yaml", "missing.yaml"}};
  for (const auto& [arguments, message] : cases) {
    const Ran ran = project.autotune(arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

TEST(NoGpu, TuningExits3NamesWhatWorksAndWritesNothing) {
  const Project project;
  const Ran ran =
      project.autotune(shell_quote(fs::absolute("spaces/reduce.yaml").string()), "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err,
              ::testing::AllOf(HasSubstr("no GPU"), HasSubstr("autotune check"), HasSubstr("autotune emit")));
  EXPECT_TRUE(fs::is_empty(project.path()));
}

TEST(Check, EvaluatesAllThatTuningWould) {
  for (const char* more : {"defines: {X: 8 / (3 - tile)}", "measure: {bytes: n / (3 - tile)}",
                           "measure: {flops: n / (3 - tile)}"}) {
    const Ran ran = ScriptedProject({.more = more}).autotune("check space.yaml --compile none");
    EXPECT_EQ(ran.status, 2) << more;
    EXPECT_THAT(ran.err, HasSubstr("tile=3")) << more;
  }
}

TEST(Check, RefusesASpaceThatCannotJoinTheRecordedOnes) {
  const ScriptedProject project({.more = "name: a_b"});
  project.tune("--out there");
  project.rewrite(
      {.parameters = "{tile: [1], threads: [32], b_tile: [1]}", .time_ns = "b_tile", .more = "name: a"});
  EXPECT_EQ(project.autotune("check space.yaml --compile none").status, 0);
  const Ran ran = project.autotune("check space.yaml --compile none --out there");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("TUNED_A_B_TILE"));
}

TEST(Check, AnOptionThatNoCompilerTakesIsBlamedOnItsLine) {
  for (const char* option : {"--fast-maths", "-dlto"}) {
    const ScriptedProject project({.more = fmt::format("options: [{}]", option)});
    const Ran ran = project.autotune("check space.yaml");
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, ::testing::AllOf(HasSubstr("space.yaml:10: "), HasSubstr("correct `options`")));
  }
}

TEST(Check, ARangeWithADashIsNotTakenForADifference) {
  const ScriptedProject project({.parameters = "{tile: 1-8, threads: 33 - 1}"});
  EXPECT_THAT(project.autotune("check space.yaml").err, HasSubstr("write {from: 1, to: 8} for a range"));
}

}  // namespace
}  // namespace autotune::testing
