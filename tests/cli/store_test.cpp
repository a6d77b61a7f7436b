// Reading and merging trials, without the programs around them.
#include <unistd.h>

#include "cli/many_cards.hpp"
#include "store/trial_merge.hpp"
#include "store/trials.hpp"
#include "support/scratch.hpp"

namespace autotune::testing {
namespace {

void never_waits(const std::string& card) { throw std::runtime_error(card + " is locked"); }

Trial stored_trial(int64_t tile, const Verdict& verdict) { return {{{{"tile", tile}}}, {}, verdict}; }

void store_study(const fs::path& out, const std::string& key, const std::string& started,
                 const std::vector<Trial>& trials) {
  TrialLog log(out, "card", {"s", "", "h100", key}, false);
  for (const Trial& trial : trials) log.put(trial);
  Database(out / "trials/card.sqlite")
      .execute(fmt::format("UPDATE studies SET started = '{}' WHERE key = '{}'", started, key));
}

std::vector<std::string> trials_in(const fs::path& out) {
  std::vector<std::string> lines;
  for_each_trial(out, "s", [&](const Study& study, const Trial& trial) {
    lines.push_back(fmt::format("{} {} {} {}", study.key, to_text(trial.parameters),
                                name_of(trial.verdict.status), trial.verdict.time.time_us));
  });
  return lines;
}

TEST(TrialMerge, KeepsTheMoreTellingTrialWhicheverFileHasIt) {
  const Scratch folder;
  const fs::path a = folder.path() / "a";
  const fs::path b = folder.path() / "b";
  store_study(a, "k", "2027",
              {stored_trial(1, {.time = {1, 0, 50}, .disturbed = true}),
               stored_trial(2, {.status = Status::wrong_result}), stored_trial(3, {.time = {3, 0, 8}}),
               stored_trial(4, {.time = {4, 0, 8}})});
  store_study(b, "k", "2027",
              {stored_trial(1, {.time = {10, 0, 8}}), stored_trial(2, {.time = {20, 0, 8}}),
               stored_trial(3, {.time = {30, 0, 50}}),
               stored_trial(4, {.time = {40, 0, 8}, .resources = Resources{32}})});
  const GatheredTrials from_a({a});
  const GatheredTrials from_b({b});
  from_a.merge_into(b, never_waits);
  from_b.merge_into(a, never_waits);
  EXPECT_THAT(trials_in(a), ::testing::ElementsAre("k tile=1 ok 10", "k tile=2 wrong_result 0",
                                                   "k tile=3 ok 30", "k tile=4 ok 4"));
  EXPECT_EQ(trials_in(b), trials_in(a));
}

TEST(TrialMerge, StudiesKeepTheirTrialsWhenAnOlderOneArrives) {
  const Scratch folder;
  const fs::path out = folder.path() / "out";
  store_study(out, "first", "2025", {stored_trial(1, {.time = {1, 0, 8}})});
  store_study(out, "third", "2027",
              {stored_trial(1, {.time = {3, 0, 8}}), stored_trial(2, {.time = {3, 0, 8}})});
  store_study(folder.path() / "other", "second", "2026", {stored_trial(1, {.time = {2, 0, 8}})});
  GatheredTrials({folder.path() / "other"}).merge_into(out, never_waits);
  EXPECT_THAT(trials_in(out), ::testing::ElementsAre("first tile=1 ok 1", "second tile=1 ok 2",
                                                     "third tile=1 ok 3", "third tile=2 ok 3"));
  EXPECT_EQ(TrialLog(out, "card", {"s", "", "h100", "third"}, false).variants_when_finished(), 2);
}

TEST(Trials, SettingsComeBackAsTheyWereStored) {
  const Scratch out;
  const Settings parameters{{{"z", int64_t{-3}}, {"flag", true}, {"word", std::string(R"(a "b" \)")}}};
  const Settings size{{{"n", int64_t{1} << 40}}};
  TrialLog log(out.path(), "card", {"s", "", "h100", "k"}, false);
  log.put({parameters, size, {.status = Status::crash, .failed_at = Settings{{{"n", int64_t{7}}}}}});
  log.put({parameters, {}, {}});
  std::vector<Trial> trials;
  log.for_each_stored([&](const Trial& trial) { trials.push_back(trial); });
  ASSERT_EQ(trials.size(), 2);
  EXPECT_TRUE(trials[0].parameters == parameters && trials[1].parameters == parameters);
  EXPECT_TRUE(trials[0].size == size && trials[1].size == Settings());
  EXPECT_EQ(to_text(trials[0].verdict.failed_at.value_or(Settings())), "n=7");
  EXPECT_FALSE(trials[1].verdict.failed_at);
}

TEST(Trials, DamagedSettingsAreRefused) {
  const Scratch out;
  store_study(out.path(), "k", "2027", {stored_trial(1, {})});
  for (const char* damaged : {"", "7", "[]", R"({"a": {"b": 1}})", R"({"a": 0.5})", R"({"a": 1)"}) {
    Database(out.path() / "trials/card.sqlite")
        .execute(fmt::format("UPDATE trials SET parameters = '{}'", damaged));
    EXPECT_THAT([&] { trials_in(out.path()); },
                ::testing::ThrowsMessage<InputError>(HasSubstr("card.sqlite: a row's")))
        << damaged;
  }
}

TEST(Trials, ADamagedRowIsRefusedAndNotMerged) {
  for (const std::string change : {"status = 'fine'", "size = '{'", "failed_at = '{'"}) {
    const Scratch out;
    store_study(out.path(), "k", "2027", {stored_trial(1, {})});
    Database(trial_file(out.path(), "card")).execute("UPDATE trials SET " + change);
    const auto is_refused =
        ::testing::ThrowsMessage<InputError>(::testing::ContainsRegex("card.sqlite: .* damaged"));
    EXPECT_THAT([&] { trials_in(out.path()); }, is_refused) << change;
    EXPECT_THAT([&] { return GatheredTrials({out.path()}).cards(); }, is_refused) << change;
  }
}

TEST(Trials, AreReadWithoutATraceAndWithoutTheRightToWrite) {
  const Scratch folder;
  const fs::path finished = folder.path() / "100%41 done?#";
  const fs::path killed = folder.path() / "killed";
  {
    TrialLog log(finished, "card", {"s", "", "h100", "k"}, false);
    log.put(stored_trial(1, {}));
    fs::copy(finished, killed, fs::copy_options::recursive);
  }
  const auto read_as_another_user = [](const fs::path& out) {
    const uid_t nobody = 65534;  // root may write anywhere
    _exit((getuid() != 0 || setuid(nobody) == 0) && trials_in(out).size() == 1 ? 0 : 1);
  };
  fs::permissions(folder.path(), fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
  for (const fs::path& out : {finished, killed}) {
    const std::string bytes = read_file(trial_file(out, "card"));
    const size_t files = files_in(out).size();
    EXPECT_EQ(trials_in(out).size(), 1);
    EXPECT_TRUE(read_file(trial_file(out, "card")) == bytes) << out;
    EXPECT_EQ(files_in(out).size(), files) << out;

    fs::permissions(out / "trials", fs::perms{0555});
    EXPECT_EXIT(read_as_another_user(out), ::testing::ExitedWithCode(0), "") << out;
    fs::permissions(out / "trials", fs::perms::owner_all);
  }
}

}  // namespace
}  // namespace autotune::testing
