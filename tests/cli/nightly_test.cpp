#include <boost/algorithm/string/replace.hpp>

#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

/// Tile 1 wins at the first size, 2 at the second and 3 at the third.
Script three_rows(const std::string& extra_ns = "0") {
  return {.parameters = "{tile: [1, 2, 3, 4], threads: [32]}",
          .sizes = "[1000, 30000, 1000000]",
          .time_ns =
              "(tile == 1 ? 10000 + 3 * n : tile == 2 ? 20000 + 2 * n : tile == 3 ? 200000 + n : 300000 + 3 "
              "* n) + (" +
              extra_ns + ")"};
}

TEST(Nightly, TenNoisyNightsAmongTiesChangeNoByte) {
  const ScriptedProject project({.parameters = "{tile: [1, 2, 3], threads: {from: 1, to: 20}}",
                                 .sizes = "[1000, 100000]",
                                 .time_ns = "7000 + n / 10 + 10 * ((threads * 7 + tile * n) % 13)"});
  project.tune("", "SCRIPTED_NOISE=0.04");
  const std::string first = project.shipped();
  for (int night = 1; night <= 10; ++night) {
    const auto summary = project.tune(fmt::format("--seed {} {}", night, night % 2 == 0 ? "--fresh" : ""),
                                      fmt::format("SCRIPTED_NOISE=0.04 SCRIPTED_SEED={}", night + 1));
    EXPECT_TRUE(summary["changes"].empty() && summary["regressions"].empty()) << summary;
    ASSERT_EQ(project.shipped(), first) << night;
  }
}

TEST(Nightly, AQuietNightMeasuresAFifthAtMost) {
  const ScriptedProject project({.parameters = "{tile: [1, 2, 3], threads: {from: 1, to: 200}}"});
  project.tune();
  const size_t first = project.measurements();
  project.tune();
  EXPECT_LT(project.measurements() - first, first / 5);
}

TEST(Nightly, AnEditChangesOnlyItsRowAndSaysWhy) {
  const ScriptedProject project(three_rows());
  project.tune();
  auto expected = project.recorded()["rows"];
  project.rewrite(three_rows("tile == 4 && n == 1000 ? -295000 : 0"));
  const Ran ran = project.autotune("space.yaml");
  EXPECT_THAT(ran.out, HasSubstr("Retune space for scripted_gpu\n\n- the space changed (arguments)\n- space "
                                 "at n=1000: tile 1 -> 4; 8.00 us against 13.00 us, 38.5% faster\n"));
  const auto rows = project.recorded()["rows"];
  EXPECT_EQ(rows[0]["parameters"], variant(4, 32));
  EXPECT_EQ(rows[1]["parameters"], expected[1]["parameters"]);
  EXPECT_EQ(rows[2], expected[2]);
}

TEST(Nightly, AnIncumbentThatHasBecomeWrongOrInvalidIsReplaced) {
  const ScriptedProject project;
  project.tune();
  project.rewrite({.fault = "tile == 3 && threads == 64"});
  EXPECT_THAT(project.tune()["changes"].dump(), HasSubstr("the old one fails (wrong_result"));
  project.rewrite({.fault = "tile == 3 && threads == 64", .more = "constraints: [tile != 3]"});
  EXPECT_THAT(project.tune()["changes"].dump(), HasSubstr("the old one is no longer valid"));
  EXPECT_NE(project.recorded()["best"]["tile"], 3);
}

TEST(Regression, DriftAddsUpAgainstTheEarlierBestUntilItIsAccepted) {
  const ScriptedProject project;
  const auto night = [&](const char* slowdown, const std::string& options) {
    return project.autotune("space.yaml " + options,
                            fmt::format("SCRIPTED_SLOWDOWNS={0} SCRIPTED_DRIVER={0}", slowdown));
  };
  night("1", "");
  const Ran slightly = night("1.04", "--fail-on-regression 5%");
  EXPECT_EQ(slightly.status, 0);
  EXPECT_THAT(slightly.err, ::testing::AllOf(HasSubstr("4.0% at n=4096: 10.40 us, against 10.00 us"),
                                             HasSubstr("the driver changed from 1 to 1.04")));
  EXPECT_EQ(night("1.08", "--fail-on-regression 5%").status, 1);
  EXPECT_EQ(night("1.08", "--fail-on-regression 5%").status, 1);
  EXPECT_EQ(night("1.08", "").status, 0);
  EXPECT_EQ(night("1.08", "--fail-on-regression 5% --accept-regression").status, 0);
  EXPECT_EQ(night("1.08", "--fail-on-regression 5%").err, "");
  night("0.9", "");
  EXPECT_EQ(night("1", "--fail-on-regression 5%").status, 1);
}

TEST(Regression, AnAcceptedOneThatPassesLeavesNoRoomForTheNext) {
  const ScriptedProject project;
  project.tune();
  const std::string first = project.shipped();
  project.tune("--accept-regression", "SCRIPTED_SLOWDOWNS=1.2");
  EXPECT_THAT(project.tune()["changes"].dump(), HasSubstr("the baseline falls from 12.00 to 10.00 us"));
  EXPECT_EQ(project.shipped(), first);
  EXPECT_EQ(project.autotune("space.yaml --fail-on-regression 5%", "SCRIPTED_SLOWDOWNS=1.2").status, 1);
}

TEST(Regression, IsNotJudgedAcrossWaysOfTiming) {
  for (const char* other : {"measure: {launches: single}", "measure: {l2: warm}"}) {
    const ScriptedProject project;
    project.tune();
    project.rewrite({.more = other});
    EXPECT_EQ(project.tune("--fail-on-regression 5%", "SCRIPTED_SLOWDOWNS=2")["winners"][0]["time_us"], 20);
    EXPECT_EQ(project.autotune("space.yaml --fail-on-regression 5%", "SCRIPTED_SLOWDOWNS=3").status, 1);
  }
}

TEST(Regression, IsSeenThroughRearrangedSizes) {
  const ScriptedProject project({.sizes = "4096, m: 8"});
  project.tune();
  std::string space = project.read("space.yaml");
  boost::replace_first(space, "n: 4096, m: 8", "m: 8, n: 4096");
  project.write("space.yaml", space);
  EXPECT_EQ(project.autotune("space.yaml --fail-on-regression 5%", "SCRIPTED_SLOWDOWNS=1.5").status, 1);
}

TEST(Status, NamesWhatChangedSinceEachRecord) {
  const ScriptedProject project;
  EXPECT_EQ(project.autotune("status space.yaml").status, 1);
  project.write("kernel.cuh", "#include \"part.h\"\n" + std::string(ScriptedProject::kernel));
  project.write("part.h", "// one\n");
  project.tune();
  const Ran current = project.autotune("status space.yaml");
  EXPECT_EQ(current.status, 0);
  EXPECT_EQ(current.out + current.err, "space on scripted_gpu: current\n");

  project.write("part.h", "// two\n");
  project.rewrite({.sizes = "[64]"});
  const Ran stale = project.autotune("status space.yaml");
  EXPECT_EQ(stale.status, 1);
  EXPECT_EQ(stale.out, "space on scripted_gpu: stale: the space changed (sizes); part.h changed\n");
}

TEST(Status, NamesARecordWhoseSpaceIsGoneAndItsAdviceRemovesIt) {
  const ScriptedProject project;
  project.write("other.yaml", project.read("space.yaml"));
  ASSERT_EQ(project.autotune("space.yaml other.yaml").status, 0);
  EXPECT_THAT(project.autotune("status space.yaml").err, Not(HasSubstr("other")));

  fs::remove(project / "other.yaml");
  const Ran status = project.autotune("status space.yaml");
  EXPECT_EQ(status.status, 0);
  EXPECT_THAT(status.err, HasSubstr("its space is gone from other.yaml"));
  EXPECT_THAT(status.err, HasSubstr("rm out/records/*/other.json && autotune emit --out out"));
  EXPECT_THAT(project.autotune("status other.yaml").err, HasSubstr("rm out/records/*/other.json"));

  fs::remove(project / "out/records/scripted_gpu/other.json");
  EXPECT_EQ(project.autotune("emit --out out").status, 0);
  EXPECT_FALSE(fs::exists(project / "out/tuned/other.cuh"));
  EXPECT_THAT(project.autotune("status space.yaml").err, Not(HasSubstr("other")));
}

TEST(Status, SurvivesAnotherCheckoutLineEndsAndToolkit) {
  const ScriptedProject project;
  project.tune();
  const ScriptedProject checkout;
  for (const char* name : {"space.yaml", "kernel.cuh", ScriptedProject::record}) {
    checkout.write(name, boost::replace_all_copy(boost::replace_all_copy(project.read(name), "\n", "\r\n"),
                                                 R"("toolkit": ")", R"("toolkit": "old )"));
  }
  const Ran ran = checkout.autotune("status space.yaml");
  EXPECT_EQ(ran.status, 0) << ran.out;
  EXPECT_THAT(ran.err, HasSubstr("records were tuned with old"));
}

TEST(SeveralSpaces, TheHeaderFollowsWhicheverRecordChanges) {
  const ScriptedProject project;
  project.write("first.yaml", project.read("space.yaml"));
  const auto tune_both = [&] { ASSERT_EQ(project.autotune("first.yaml space.yaml").status, 0); };
  tune_both();
  const std::string header = project.read("out/tuned_params.h");
  fs::remove(project / "out/tuned_params.h");
  tune_both();
  EXPECT_EQ(project.read("out/tuned_params.h"), header) << "on a quiet night";

  project.rewrite({.time_ns = "10000 + 1000 * tile + threads"});
  tune_both();
  EXPECT_NE(project.read("out/tuned_params.h"), header);
  EXPECT_THAT(project.autotune("emit").out, HasSubstr("No change"));
}

TEST(Bounds, OldStudiesAreDropped) {
  const ScriptedProject project({.parameters = "{tile: [3], threads: [64]}"});
  for (int driver = 0; driver < 10; ++driver) project.tune("", fmt::format("SCRIPTED_DRIVER={}", driver));
  EXPECT_EQ(project.trials().size(), 8);
}

TEST(Bounds, TheCacheStaysWithinItsSize) {
  const ScriptedProject project({.parameters = "{tile: {from: 1, to: 600}, threads: [64]}"});
  EXPECT_EQ(project.tune("", "AUTOTUNE_CACHE_MIB=1")["variants"]["ok"], 600);
  size_t files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(project / "cache"))
    files += entry.is_regular_file() ? 1 : 0;
  EXPECT_LE(files, 256) << "each takes 4 KiB at least";
}

TEST(Status, NeedsNoToolkit) {
  const ScriptedProject project;
  project.tune();
  const std::string no_toolkit = hide_nvrtc() + " " + without_nvcc();
  ASSERT_THAT(project.autotune("check space.yaml", no_toolkit).err, HasSubstr("cannot load"));
  const Ran ran = project.autotune("status space.yaml", no_toolkit);
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out + ran.err, "space on scripted_gpu: current\n");
}

TEST(Status, TellsModelsOfOneNameApart) {
  const ScriptedProject project;
  project.tune();
  auto smaller = nlohmann::ordered_json::parse(project.read(ScriptedProject::record));
  smaller["gpu"]["sm_count"] = 7;
  project.write("out/records/scripted_gpu_7sm/space.json", smaller.dump());
  EXPECT_THAT(project.autotune("status space.yaml").out,
              ::testing::MatchesRegex("space on scripted_gpu .7 SMs, sm_90.: current\n"
                                      "space on scripted_gpu .[0-9]+ SMs, sm_90.: current\n"));
}

}  // namespace
}  // namespace autotune::testing
