#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

TEST(Tune, PicksTheFastestAndWritesTheRecordAndTheHeader) {
  const ScriptedProject project;
  const auto summary = project.tune();
  EXPECT_EQ(summary["name"], "space");
  EXPECT_EQ(summary["gpu"], "scripted_gpu");
  EXPECT_EQ(summary["variants"]["ok"], 12);
  EXPECT_EQ(winner_of(summary), variant(3, 64));
  EXPECT_EQ(summary["winners"][0]["size"]["n"], 4096);
  EXPECT_DOUBLE_EQ(summary["winners"][0]["time_us"], 10);
  EXPECT_DOUBLE_EQ(summary["winners"][0]["default_time_us"], 14.5);
  EXPECT_EQ(project.recorded()["best"], variant(3, 64));
  EXPECT_THAT(project.read("out/tuned_params.h"), HasSubstr("TUNED_SPACE_TILE"));
  EXPECT_EQ(project.trials().size(), 12);
}

TEST(Tune, SummarisesInATable) {
  const ScriptedProject project({.fault = "tile == 4 ? 1 : 0", .more = "measure: {bytes: 1000 * n}"});
  const Ran ran = project.autotune("space.yaml");
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("4096 +3 +64 +10.00 \\+-0.00 +409.6 +1.45x"));
  EXPECT_THAT(ran.out, HasSubstr("Tried 12 of 12 valid variants (100%); 3 failed."));
  EXPECT_THAT(ran.out, HasSubstr("autotune run space.yaml --set tile=4 --set threads=32 --set n=4096"));
  EXPECT_THAT(ran.out, HasSubstr("changes the bits of the output, against the default"));
}

TEST(Tune, FindsTheBestAmongCloseNoisyVariants) {
  const ScriptedProject project({.parameters = "{tile: [1, 2], threads: {from: 1, to: 100}}",
                                 .time_ns = "7000 + 14 * ((threads * 37 + 11) % 100) + 7 * tile"});
  for (int seed = 1; seed <= 3; ++seed) {
    const auto summary = project.tune(fmt::format("--out out{}", seed),
                                      fmt::format("SCRIPTED_NOISE=0.04 SCRIPTED_SEED={}", seed));
    const int threads = winner_of(summary)["threads"];
    EXPECT_LE((threads * 37 + 11) % 100, 5) << "more than 1% behind the best";
    EXPECT_GT(summary["winners"][0]["error_us"], 0);
  }
}

TEST(Tune, KeepsTheIncumbentUnlessItIsClearlyBeaten) {
  const ScriptedProject project({.time_ns = "tile == 2 && threads == 32 ? 10000 : 20000"});
  project.tune();
  project.rewrite({.time_ns = "threads != 32 ? 20000 : tile == 2 ? 10000 : 9950"});
  EXPECT_EQ(winner_of(project.tune()), variant(2, 32));
  project.rewrite({.time_ns = "threads != 32 ? 20000 : tile == 4 ? 9800 : 10000"});
  const auto summary = project.tune();
  EXPECT_EQ(winner_of(summary), variant(4, 32));
  EXPECT_THAT(summary["notes"].dump(), HasSubstr("against the earlier winner"));
}

TEST(Tune, ARepeatedRunChangesNoByte) {
  const ScriptedProject project({.sizes = "[4096, 65536]"});
  project.tune("", "SCRIPTED_NOISE=0.02");
  const std::string first = project.shipped();
  project.tune("--fresh --seed 5", "SCRIPTED_NOISE=0.02 SCRIPTED_SEED=9");
  EXPECT_EQ(project.shipped(), first);
}

TEST(Tune, AShortSearchCannotWorsenTheRecord) {
  const ScriptedProject project;
  project.tune();
  EXPECT_EQ(winner_of(project.tune("--fresh --max-variants 1")), variant(3, 64));
}

TEST(Tune, MaxVariantsCountsWhatEachRunAdds) {
  const ScriptedProject project;
  EXPECT_EQ(project.tune("--max-variants 5")["variants"]["ok"], 5);
  EXPECT_EQ(project.tune("--max-variants 5")["variants"]["ok"], 10);
}

TEST(Tune, ATimeLimitStillEndsWithAHeader) {
  const ScriptedProject project(
      {.parameters = "{tile: {from: 1, to: 100000}, threads: [32, 64]}", .time_ns = "10000 + tile % 7"});
  const auto summary = project.tune("--time-limit 500ms");
  EXPECT_LT(summary["variants"]["ok"], 200000);
  EXPECT_TRUE(fs::exists(project / "out/tuned_params.h"));
}

TEST(Tune, PlacesABoundaryWhereOneRowOvertakesTheOther) {
  // The two lines cross at n = 20000.
  const ScriptedProject project({.parameters = "{tile: [1, 2], threads: [32]}",
                                 .sizes = "[1000, 1000000]",
                                 .time_ns = "tile == 1 ? 10000 + 2 * n : 30000 + n"});
  project.tune();
  const auto rows = project.recorded()["rows"];
  EXPECT_EQ(rows[0]["parameters"], variant(1, 32));
  EXPECT_EQ(rows[1]["parameters"], variant(2, 32));
  EXPECT_EQ(rows[0]["below"], rows[1]["from"]);
  EXPECT_NEAR(rows[1]["from"]["n"], 20000, 5000);
}

TEST(Tune, ShipsFewerInstantiationsWhereThatCostsLittle) {
  const Script script{.parameters = "{tile: [1, 2, 3], threads: [32]}",
                      .sizes = "[1000, 2000]",
                      .time_ns = "tile == 3 ? 10075 : tile * 1000 == n ? 10000 : 15000"};
  const ScriptedProject project(script);
  const auto summary = project.tune();
  EXPECT_EQ(winner_of(summary, 0), variant(1, 32));
  EXPECT_EQ(winner_of(summary, 1), variant(2, 32));
  for (const auto& row : nlohmann::json(project.recorded()["rows"])) {
    EXPECT_EQ(row["parameters"], variant(3, 32));
    EXPECT_NEAR(row["loss"], 0.0075, 1e-4);
  }
}

TEST(Tune, LeavesOtherGpusRecordsAlone) {
  const ScriptedProject project;
  project.tune();
  const std::string first = project.read(ScriptedProject::record);
  project.tune("", "SCRIPTED_GPU='NVIDIA Other (2)' SCRIPTED_CARD=other");
  EXPECT_EQ(project.read(ScriptedProject::record), first);
  EXPECT_THAT(project.read("out/tuned_params.h"),
              ::testing::AllOf(HasSubstr("scripted_gpu"), HasSubstr("other_2")));
}

TEST(Tune, EmitRepeatsTheHeaderFromTheRecordsAlone) {
  const ScriptedProject project;
  project.tune();
  const std::string header = project.read("out/tuned_params.h");
  for (const char* name : {"out/tuned_params.h", "out/trials", "space.yaml", "kernel.cuh"})
    fs::remove_all(project / name);
  EXPECT_EQ(project.autotune("emit").status, 0);
  EXPECT_EQ(project.read("out/tuned_params.h"), header);
  EXPECT_THAT(project.autotune("emit").out, HasSubstr("No change"));
}

TEST(Tune, OneBrokenSpaceDoesNotStopTheNext) {
  const ScriptedProject project({.fault = "1"});
  project.write("a_broken.yaml", project.read("space.yaml"));
  project.rewrite({});
  EXPECT_EQ(project.autotune("a_broken.yaml space.yaml").status, 1);
  EXPECT_EQ(project.recorded()["best"], variant(3, 64));
}

TEST(Tune, SaysWhereTheTimeWent) {
  const ScriptedProject project;
  const auto summary = project.tune();
  std::vector<std::string> names;
  double seconds = 0;
  for (const auto& [name, phase] : summary["time"]["phases"].items()) {
    names.push_back(name);
    seconds += phase["seconds"].get<double>();
  }
  EXPECT_THAT(names, ::testing::UnorderedElementsAre("start", "default", "screening", "nvcc", "architectures",
                                                     "finals", "dispatch", "checks", "row checks",
                                                     "large sizes", "sanitizer", "insight", "saving"));
  EXPECT_NEAR(seconds, summary["seconds"].get<double>(), 1e-6);
  EXPECT_GT(summary["time"]["cores_busy"], 0);
  EXPECT_GT(summary["time"]["phases"]["finals"]["gpu_busy"], 0);
  EXPECT_EQ(summary["time"]["phases"]["saving"]["gpu_busy"], 0);
  EXPECT_EQ(project.tune()["time"]["cores_busy"], 0) << "all is in the cache";

  EXPECT_THAT(project.autotune("space.yaml --verbose").out, HasSubstr("cores busy"));
  EXPECT_THAT(project.autotune("space.yaml").out, Not(HasSubstr("cores busy")));
}

TEST(Tune, SpeaksOfNoHeaderWhenItIsToWriteNone) {
  const ScriptedProject project;
  EXPECT_THAT(project.autotune("space.yaml --no-record").out, ::testing::EndsWith("Stored the trials\n"));
}

TEST(Run, NamesTheLimitThatTheReferenceMeetsAtAnotherSize) {
  const ScriptedProject project(
      {.more = "verify: {reference: {kernel: kernel<1>, launch: {block: 1, grid: {x: 1, y: n}}}}"});
  const Ran ran = project.autotune("run space.yaml --set n=100000");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("the reference cannot be launched at n=100000"));
}

}  // namespace
}  // namespace autotune::testing
