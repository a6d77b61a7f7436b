// Files that a release has written must open in every later one. So the folders format_N are never edited.
#include "cli/scripted_project.hpp"
#include "store/trials.hpp"

namespace autotune::testing {
namespace {

TEST(Format1, ARecordOpens) {
  const std::vector<Record> records = read_records("tests/cli/format_1");
  ASSERT_EQ(records.size(), 1);
  const InstanceRecord& tuned = records[0].instances.at(0);
  EXPECT_EQ(records[0].gpu.name, "NVIDIA H200");
  EXPECT_NEAR(tuned.winners.at(6).time_us, 234.31, 0.01);
  EXPECT_EQ(to_text(tuned.rows.at(0).parameters),
            "block_size=256 vector_width=4 unroll=4 prefetch=2 blocks_per_sm=2 cache_config=l1");

  const Project project;
  fs::copy("tests/cli/format_1", project / "out", fs::copy_options::recursive);
  EXPECT_EQ(project.autotune("emit").status, 0);
}

TEST(Format1, TrialsOpen) {
  const Project project;
  Database(trials_folder(project / "out") / "card.sqlite")
      .execute(read_file("tests/cli/format_1/trials.sql"));
  std::vector<Verdict> verdicts;
  for_each_trial(project / "out", "recovery",
                 [&](const Study&, const Trial& trial) { verdicts.push_back(trial.verdict); });
  ASSERT_EQ(verdicts.size(), 2);
  EXPECT_NEAR(verdicts[0].time.time_us, 6.942, 0.001);
  EXPECT_EQ(verdicts[1].status, Status::crash);
  std::vector<PastWinner> nights;
  for_each_past_winner(project / "out", [&](const PastWinner& night) { nights.push_back(night); });
  EXPECT_EQ(to_text(nights.at(0).parameters), "variant=0");
}

TEST(Format1, TrialsSurviveAMergeAndALaterRunOnTheirCard) {
  const ScriptedProject project;
  for (const char* folder : {"out", "other"})
    Database(trials_folder(project / folder) / "GPU-scripted.sqlite")
        .execute(read_file("tests/cli/format_1/trials.sql"));
  const auto old_trials = [&](const char* folder) {
    std::vector<std::string> trials;
    for_each_trial(project / folder, "recovery", [&](const Study&, const Trial& trial) {
      trials.push_back(fmt::format("{} {} {}", to_text(trial.parameters), trial.verdict.time.time_us,
                                   name_of(trial.verdict.compiler)));
    });
    return trials;
  };
  const std::vector<std::string> before = old_trials("out");
  ASSERT_EQ(before.size(), 2);
  project.tune();
  EXPECT_EQ(old_trials("out"), before);
  EXPECT_EQ(project.autotune("merge other --out merged").status, 0);
  EXPECT_EQ(old_trials("merged"), before);
}

TEST(Format2, TrialsOpen) {
  const Project project;
  Database(trials_folder(project / "out") / "card.sqlite")
      .execute(read_file("tests/cli/format_2/trials.sql"));
  std::map<std::string, Verdict> verdicts;
  for_each_trial(project / "out", "space", [&](const Study&, const Trial& trial) {
    verdicts[to_text(trial.parameters)] = trial.verdict;
  });
  ASSERT_EQ(verdicts.size(), 3);
  EXPECT_NEAR(verdicts.at("tile=2").time.time_us, 10, 0.1);
  EXPECT_EQ(verdicts.at("tile=2").compiler, Compiler::nvcc);
  EXPECT_TRUE(verdicts.at("tile=2").resources);
  EXPECT_EQ(verdicts.at("tile=3").status, Status::compile_error);
}

}  // namespace
}  // namespace autotune::testing
