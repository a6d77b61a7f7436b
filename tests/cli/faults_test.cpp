#include <csignal>

#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

/// Tile 0 is the right one, and the slowest. Tile N has fault N.
const Script faulty{.parameters = "{tile: {from: 0, to: 7}, threads: [32]}",
                    .sizes = "[4096, 8192]",
                    .time_ns = "20000 - 1000 * tile",
                    .fault = "tile",
                    .more = "measure: {timeout: 100ms}"};

TEST(Faults, EachCostsOnlyItsOwnVariant) {
  const ScriptedProject project(faulty);
  const auto summary = project.tune();
  EXPECT_EQ(winner_of(summary, 0), variant(0, 32));
  EXPECT_EQ(winner_of(summary, 1), variant(0, 32));
  const auto trials = project.trials_by("tile");
  const std::vector<std::string> expected{"ok",    "wrong_result", "out_of_bounds", "over_limit",
                                          "crash", "timeout",      "crash",         "wrong_result"};
  for (size_t tile = 0; tile < expected.size(); ++tile)
    EXPECT_EQ(trials.at(std::to_string(tile)).at("status"), expected[tile]) << tile;
}

TEST(Faults, ThePrintedCommandReproducesThem) {
  const ScriptedProject project(faulty);
  project.tune();
  for (const auto& [tile, trial] : project.trials_by("tile")) {
    if (trial.at("status") == "ok") continue;
    const Ran ran = project.autotune(trial.at("reproduce").substr(std::string("autotune ").size()));
    EXPECT_EQ(ran.status, 1) << tile;
    EXPECT_THAT(ran.out, HasSubstr(": " + trial.at("status") + ": "));
  }
  EXPECT_THAT(project.autotune("run space.yaml").out, HasSubstr("tile=0 threads=32 at n=8192: ok"));
}

TEST(Faults, AVariantWrongAtOneSizeWinsAtNone) {
  const ScriptedProject project({.sizes = "[4096, 8192]", .fault = "tile == 3 && n == 8192"});
  EXPECT_EQ(winner_of(project.tune(), 0), variant(2, 64));
}

TEST(Faults, AFailureOutlivesItsSize) {
  const ScriptedProject project({.sizes = "[4096, 8192]", .fault = "tile == 3 && n == 8192"});
  project.tune();
  project.rewrite({.fault = "tile == 3 && n == 8192"});
  EXPECT_EQ(winner_of(project.tune()), variant(2, 64));
}

TEST(Faults, FinalistsAreCheckedAtRaggedTinyAndStatedSizes) {
  const ScriptedProject project(
      {.parameters = "{tile: [1, 2, 3, 4, 5], threads: [32]}",
       .time_ns = "100000 / tile",
       .fault = "tile == 5 && n % 4 != 0 || tile == 4 && n < 32 || tile == 3 && n == 777",
       .more = "verify: {sizes: {n: [777]}}"});
  EXPECT_EQ(winner_of(project.tune()), variant(2, 32));
  EXPECT_THAT(project.trials_by("tile").at("3").at("reproduce"), HasSubstr("--set n=777"));
}

TEST(Faults, RequiresAndConstraintsLimitTheSizesChecked) {
  const ScriptedProject project({.sizes = "[6144]",
                                 .time_ns = "100000 / tile + threads",
                                 .fault = "n % 3 != 0 || n % tile != 0 || tile == 4 && n % 8 != 0",
                                 .more = "requires: [n % 3 == 0]\nconstraints: [n % tile == 0]"});
  EXPECT_EQ(winner_of(project.tune()), variant(3, 32));
}

TEST(Faults, VariantsDroppedBesideAWrongLeaderGetTheirChance) {
  const ScriptedProject project(
      {.parameters = "{tile: [1, 2], threads: {from: 1, to: 60}}",
       .time_ns = "tile == 1 && threads > 1 ? 1000 : 20000 + 100 * ((threads + 7) % 60)",
       .fault = "tile == 1 && threads > 1 ? 7 : 0"});
  EXPECT_EQ(winner_of(project.tune()), variant(2, 53));
}

TEST(Faults, AReferenceThatCannotCopeWithRaggedSizesSuggestsRequires) {
  const ScriptedProject project({.fault = "n % 256 != 0 ? 8 : 0"});
  const Ran ran = project.autotune("space.yaml");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("requires: [n % 256 == 0"));
}

TEST(Faults, ABrokenReferenceOrDefaultStopsTheRun) {
  const ScriptedProject project({.fault = "8"});
  const Ran reference = project.autotune("space.yaml");
  EXPECT_EQ(reference.status, 2);
  EXPECT_THAT(
      reference.err,
      HasSubstr("space.yaml:2: the default variant, which serves as the reference, is broken at n=4096"));

  project.rewrite({.fault = "tile == 1 ? 4 : 0"});
  const Ran by_default = project.autotune("space.yaml");
  EXPECT_EQ(by_default.status, 1);
  EXPECT_THAT(by_default.err, HasSubstr("the default variant fails at n=4096 (crash)"));
  EXPECT_FALSE(fs::exists(project / "out/tuned_params.h"));
}

TEST(Faults, ADefaultThatFallsInTheFinalsIsNotShipped) {
  const ScriptedProject project({.fault = "tile == 1 && n % 2 != 0"});
  EXPECT_THAT(project.autotune("space.yaml").err, HasSubstr("untuned GPUs get `best` instead"));
  EXPECT_EQ(project.recorded()["default"], variant(3, 64));
}

TEST(Faults, NoCorrectVariantIsAnAnswerOfNo) {
  const ScriptedProject project({.fault = "n % 2 != 0"});
  const Ran ran = project.autotune("space.yaml");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("`requires`"));
  EXPECT_FALSE(fs::exists(project / "out/records"));
}

TEST(Faults, ALaunchOverTheLimitsNeverReachesTheGpu) {
  const ScriptedProject project(
      {.parameters = "{tile: [1], threads: [32, 2048]}", .time_ns = "100000 / threads"});
  EXPECT_EQ(winner_of(project.tune()), variant(1, 32));
  EXPECT_EQ(project.trials_by("threads").at("2048").at("status"), "over_limit");
}

TEST(Faults, ACompileErrorOrAnEndlessCompileSparesItsBatchMates) {
  const ScriptedProject project(
      {.parameters = "{tile: {from: 1, to: 24}, threads: [64]}", .more = "measure: {compile_timeout: 4s}"});
  project.write("kernel.cuh", R"(
template <int depth, long long path> __device__ int endless() {
  if constexpr (depth == 0) return 1; else return endless<depth - 1, 2 * path>() + endless<depth - 1, 2 * path + 1>();
}
template <int tile> __global__ void kernel(int* out, long long, long long) {
  static_assert(tile != 5, "five is out");
  *out = endless<tile == 9 ? 40 : 1, 1>();
})");
  const auto summary = project.tune();
  EXPECT_EQ(summary["variants"]["ok"], 22);
  const auto trials = project.trials_by("tile");
  EXPECT_EQ(trials.at("5").at("status"), "compile_error");
  EXPECT_THAT(trials.at("5").at("cause"), HasSubstr("five is out"));
  EXPECT_EQ(trials.at("9").at("status"), "timeout");
}

TEST(Faults, ACompilerCrashCostsOneVariant) {
  const ScriptedProject project({.parameters = "{tile: {from: 1, to: 12}, threads: [64]}"});
  EXPECT_EQ(project.tune("", crash_compiler_on("kernel<7>"))["variants"]["ok"], 11);
  EXPECT_THAT(project.trials_by("tile").at("7").at("cause"),
              HasSubstr("the compiler was killed by signal 11"));
}

TEST(Faults, AStalledWorkerCondemnsNoVariant) {
  const ScriptedProject project({.more = "measure: {timeout: 100ms}"});
  EXPECT_EQ(project.tune("", "SCRIPTED_SIGNAL_AT=5 SCRIPTED_VICTIM=worker SCRIPTED_SIGNAL=" +
                                 std::to_string(SIGSTOP))["variants"]["ok"],
            12);
}

TEST(Faults, ACompilersRefusalInOneSpaceDoesNotStallTheNext) {
  const ScriptedProject project({.more = "options: [--no-such-option]"});
  project.write("refused.yaml", project.read("space.yaml"));
  project.rewrite({});
  EXPECT_EQ(project.autotune("refused.yaml space.yaml --jobs 1").status, 2);
  EXPECT_EQ(project.recorded()["best"], variant(3, 64));
}

TEST(Faults, ADefaultFoundWrongOnOneGpuIsShippedToNone) {
  const ScriptedProject project;
  project.tune("", "SCRIPTED_GPU=A SCRIPTED_CARD=a");
  project.tune("", "SCRIPTED_GPU=B SCRIPTED_CARD=b");
  const std::string sound = project.read("out/tuned_params.h");
  auto record = nlohmann::ordered_json::parse(project.read("out/records/b/space.json"));
  record["instances"][0]["default"] = record["instances"][0]["best"];
  project.write("out/records/b/space.json", record.dump());
  project.autotune("emit");
  EXPECT_THAT(sound, HasSubstr("{1, 32}"));
  EXPECT_THAT(project.read("out/tuned_params.h"), Not(HasSubstr("{1, 32}")));
}

TEST(Faults, AStatedSizeThatCannotBeCheckedIsNamed) {
  const ScriptedProject project({.more = "requires: [n % 2 == 0]\nverify: {sizes: {n: [777]}}"});
  EXPECT_THAT(project.autotune("space.yaml").err, HasSubstr("`verify.sizes` names n=777"));
}

TEST(Disturbance, OneThatPassesIsMeasuredAway) {
  const ScriptedProject project;
  const auto summary = project.tune("", "SCRIPTED_DISTURBED_FROM=3 SCRIPTED_DISTURBED_TO=12");
  EXPECT_EQ(winner_of(summary), variant(3, 64));
  EXPECT_EQ(summary["disturbed"], false);
}

TEST(Disturbance, OneThatLastsReplacesNoRecordAndIsNotReused) {
  const ScriptedProject project;
  project.tune();
  const std::string before = project.shipped();
  const Ran ran = project.autotune("space.yaml --fresh", "SCRIPTED_DISTURBED_TO=100000");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("another process is using the GPU"));
  EXPECT_EQ(project.shipped(), before);
  EXPECT_EQ(project.tune()["reused"], 0);
}

TEST(Faults, AVariantOverTheLimitsIsNotCompiled) {
  const ScriptedProject project(
      {.parameters = "{tile: [1], threads: [32, 2048]}", .more = "defines: [threads]"});
  project.tune("", log_compiler_to("log"));
  const std::string log = project.read("log");
  EXPECT_THAT(log, HasSubstr("Compiling entry"));
  EXPECT_EQ(log.find("Compiling entry"), log.rfind("Compiling entry"));
  EXPECT_EQ(project.trials_by("threads").at("2048").at("status"), "over_limit");
}

}  // namespace
}  // namespace autotune::testing
