#include <climits>

#include "base/cores.hpp"
#include "base/text.hpp"
#include "cli/many_cards.hpp"
#include "cli/scripted_faults.hpp"
#include "store/trial_files.hpp"
#include "store/trials.hpp"

namespace autotune::testing {
namespace {

using Variants = std::set<std::string>;

/// What each card has tried.
std::map<std::string, Variants> variants_by_card(const fs::path& out) {
  std::map<std::string, Variants> variants;
  for_each_trial(out, "space", [&](const Study& study, const Trial& trial) {
    variants[study.card].insert(to_text(trial.parameters));
  });
  return variants;
}

/// Shards 1 and 2 of 2, in the folders a and b.
void tune_two_shards(const ScriptedProject& project, const std::string& second_card = "SCRIPTED_CARD=b") {
  project.tune("--shard 1/2 --out a", "SCRIPTED_CARD=a");
  project.tune("--shard 2/2 --out b", second_card);
}

void expect_merged(const Project& project, const std::string& arguments) {
  const Ran ran = project.autotune("merge " + arguments);
  EXPECT_EQ(ran.status, 0) << ran.err;
}

TEST(Shards, DivideTheProgramsWithEveryStrategy) {
  const ScriptedProject project(wide);
  for (const std::string strategy : {"exhaustive", "random", "model"}) {
    std::map<std::string, std::set<int>> shards_by_tile;
    Variants all;
    for (int shard = 1; shard <= 3; ++shard) {
      const std::string out = fmt::format("{}{}", strategy, shard);
      project.tune(fmt::format("--shard {}/3 --strategy {} --out {}", shard, strategy, out));
      for_each_trial(project / out, "space", [&](const Study& /*study*/, const Trial& trial) {
        all.insert(to_text(trial.parameters));
        shards_by_tile[to_text(trial.parameters.entries[0].second)].insert(shard);
      });
    }
    EXPECT_EQ(all.size(), 48) << strategy;
    for (const auto& [tile, shards] : shards_by_tile) EXPECT_EQ(shards.size(), tile == "1" ? 3 : 1) << tile;
  }
}

TEST(Shards, MayBeEmpty) {
  const ScriptedProject project({.parameters = "{tile: [1], threads: [32]}"});
  for (const char* shard : {"1/2", "2/2"})
    EXPECT_EQ(project.tune(fmt::format("--strategy model --shard {}", shard))["variants"]["ok"], 1);
}

TEST(Merge, IsIdempotentAndTakesAnyOrder) {
  for (const char* second_card : {"SCRIPTED_CARD=b", "SCRIPTED_CARD=a"}) {
    const ScriptedProject project(wide);
    tune_two_shards(project, second_card);
    const auto source = files_in(project / "a");
    expect_merged(project, "a b --out ab");
    expect_merged(project, "b --out ba");
    expect_merged(project, "a --out ba");
    EXPECT_EQ(files_in(project / "ab/records"), files_in(project / "ba/records"));
    EXPECT_EQ(project.read("ab/tuned_params.h"), project.read("ba/tuned_params.h"));
    EXPECT_EQ(exported(project, "ab"), exported(project, "ba"));

    const auto merged = files_in(project / "ab");
    expect_merged(project, "b a ab --out ab");
    EXPECT_TRUE(files_in(project / "ab") == merged);
    EXPECT_TRUE(files_in(project / "a") == source);
    const auto summary = project.tune("--out ab --max-variants 1", "SCRIPTED_CARD=a");
    EXPECT_EQ(summary["variants"]["ok"], 45);
    EXPECT_EQ(winner_of(summary), variant(11, 64));
  }
}

TEST(Merge, LeavesTheChoiceToFinalsOnOneCard) {
  // Whichever shard has the winner, it is once on a card so slow that the other's best would beat it.
  for (const char* slowdowns : {"1,3", "3,1"}) {
    const ScriptedProject project(wide);
    const std::string machine = fmt::format("SCRIPTED_DEVICES=A,A,A SCRIPTED_SLOWDOWNS={},2", slowdowns);
    project.tune("--shard 1/2 --out a --device 0", machine);
    project.tune("--shard 2/2 --out b --device 1", machine);
    EXPECT_THAT(project.autotune("merge a b").err, HasSubstr("the finals must still be run"));

    const auto summary = project.tune("--device 2", machine);
    EXPECT_EQ(winner_of(summary), variant(11, 64));
    EXPECT_NEAR(summary["winners"][0]["time_us"], 20, 1e-3);
    EXPECT_EQ(summary["variants"]["ok"], 45);
    EXPECT_EQ(summary["variants"]["wrong_result"], 3);
    EXPECT_LE(variants_by_card(project / "out").rbegin()->second.size(), 12);

    const std::string finished = project.read("out/records/a/space.json");
    EXPECT_THAT(project.autotune("merge a b").err, Not(HasSubstr("provisional")));
    EXPECT_EQ(project.read("out/records/a/space.json"), finished);
  }
}

TEST(Merge, FinalsRefillFromOtherCardsWhenLeadersFall) {
  Script racy = wide;
  racy.fault = fmt::format("tile >= 8 && tile <= 14 ? {} : 0", static_cast<int>(Fault::race));
  racy.time_ns += " + tile";
  const ScriptedProject project(racy);
  project.autotune("space.yaml --no-record", "SCRIPTED_CARD=a");
  EXPECT_EQ(winner_of(project.tune("", "SCRIPTED_CARD=b")), variant(7, 64));
}

TEST(Merge, RefusesOtherSourcesAndChangesNothing) {
  const ScriptedProject project(wide);
  project.tune("--shard 1/2 --out a", "SCRIPTED_CARD=a");
  expect_merged(project, "a");
  project.write("kernel.cuh", std::string(ScriptedProject::kernel) + "// edited\n");
  project.tune("--shard 2/2 --out b", "SCRIPTED_CARD=b");
  const auto before = files_in(project / "out");
  for (const char* arguments : {"a b --out new", "b a --out new", "b"}) {
    const Ran ran = project.autotune(fmt::format("merge {}", arguments));
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("different sources (kernel.cuh differs)"));
  }
  EXPECT_FALSE(fs::exists(project / "new"));
  EXPECT_TRUE(files_in(project / "out") == before);
}

TEST(Merge, RefusesWhatIsNoOutputOrIsDamaged) {
  const ScriptedProject project;
  project.tune("--out a");
  project.write("b/trials/card.sqlite", std::string(4096, 'x'));
  for (const std::string folder : {"b", "missing"}) {
    const Ran ran = project.autotune("merge a " + folder);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("autotune: " + folder));
    EXPECT_FALSE(fs::exists(project / "out"));
  }
}

TEST(Merge, TakesTheLatestTrialsOfAKilledRun) {
  const ScriptedProject project(wide);
  project.autotune("space.yaml --out a", "SCRIPTED_SIGNAL_AT=20 SCRIPTED_SIGNAL=9");
  const auto source = files_in(project / "a");
  expect_merged(project, "a");
  EXPECT_TRUE(files_in(project / "a") == source);
  EXPECT_GT(exported(project, "out").size(), 5);
  EXPECT_EQ(exported(project, "out"), exported(project, "a"));
}

TEST(Merge, TakesEachMachinesNewsFromItsCopyOfTheCheckout) {
  const ScriptedProject project;
  for (const char* gpu : {"SCRIPTED_GPU=A SCRIPTED_CARD=a", "SCRIPTED_GPU=B SCRIPTED_CARD=b"})
    project.tune("", gpu);
  project.rewrite({.time_ns = "10000 + 1000 * tile + threads"});
  for (const std::string machine : {"a", "b"}) {
    fs::create_directories(project / machine);
    fs::copy(project / "out/records", project / machine / "records", fs::copy_options::recursive);
    project.tune("--out " + machine,
                 fmt::format("SCRIPTED_GPU={:c} SCRIPTED_CARD={}", std::toupper(machine[0]), machine));
  }
  for (const char* folders : {"a b", "b", "a"}) {
    expect_merged(project, folders);
    for (const char* gpu : {"a", "b"}) EXPECT_EQ(recorded_winner(project, gpu)["parameters"], variant(1, 32));
  }
}

TEST(Merge, SettlesRivalRecordsWithoutFlipping) {
  const ScriptedProject project;
  project.tune("--out a --max-variants 2 --strategy exhaustive", "SCRIPTED_CARD=a");
  project.tune("--out b", "SCRIPTED_CARD=b");
  EXPECT_THAT(project.autotune("merge a b").err, HasSubstr("name different winners"));
  expect_merged(project, "b a --out other");
  for (const char* folders : {"a b", "a", "b"}) {
    expect_merged(project, folders);
    EXPECT_EQ(files_in(project / "out/records"), files_in(project / "other/records"));
  }
}

TEST(AllDevices, TunesEachModelAndSharesTheWorkAmongItsCards) {
  const ScriptedProject project(wide);
  const std::string machine = "SCRIPTED_DEVICES=A,B,A SCRIPTED_SLOWDOWNS=2,3,1";
  const Ran ran = project.autotune("space.yaml --device all --json", machine);
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(std::ranges::count(ran.out, '\n'), 2);
  for (const auto& [gpu, time_us] : {std::pair{"a", 20}, {"b", 30}}) {
    EXPECT_EQ(recorded_winner(project, gpu)["parameters"], variant(11, 64));
    EXPECT_NEAR(recorded_winner(project, gpu)["time_us"], time_us, 1e-3);
  }
  std::vector<size_t> shares;
  for (const auto& [card, variants] : variants_by_card(project / "out")) shares.push_back(variants.size());
  EXPECT_THAT(shares, ::testing::ElementsAre(::testing::Lt(48), 48, ::testing::Lt(48)));

  const auto records = files_in(project / "out/records");
  EXPECT_EQ(project.autotune("space.yaml --device all --fresh --seed 2", machine).status, 0);
  EXPECT_EQ(files_in(project / "out/records"), records);
}

TEST(AllDevices, GoesOnWithoutACardWhoseRunDies) {
  const ScriptedProject project(wide);
  const Ran ran = project.autotune("space.yaml --device all",
                                   "SCRIPTED_DEVICES=A,A SCRIPTED_SIGNAL_AT=5 SCRIPTED_SIGNAL=9");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("(A) exited 137"));
  EXPECT_EQ(recorded_winner(project, "a")["parameters"], variant(11, 64));
}

TEST(AllDevices, LeavesNoProcessAfterASignal) {
  const ScriptedProject project({.fault = fmt::format("{}", static_cast<int>(Fault::hang))});
  for (const auto& [signal, status] : {std::pair{"TERM", "143"}, {"KILL", "137"}}) {
    project.write("measurements", "");
    const Ran ran = shell(fmt::format(
        R"(({}) & run=$!
until [ -s {}/measurements ] || ! kill -0 $run; do sleep 0.05; done
kill -{} $run; wait $run; echo $?
here() {{ readlink /proc/[0-9]*/cwd 2>/dev/null | grep -cxF {}; }}
for try in $(seq 100); do [ $(here) = 0 ] && break; sleep 0.1; done; here)",
        project.command("space.yaml --device all", "SCRIPTED_DEVICES=A,A,B"), project.path().string(), signal,
        project.path().string()));
    EXPECT_EQ(ran.out, fmt::format("{}\n0\n", status)) << ran.err;
  }
}

TEST(CpuAllowance, IsTheTightestQuotaInEitherVersionOfCgroups) {
  const Scratch root;
  EXPECT_EQ(cpu_quota(root.path()), INT_MAX);
  root.write("proc/self/cgroup", "4:cpuset:/\n3:cpu,cpuacct:/job\n0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/job/cpu.max", "450000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 5);
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 2);
}

TEST(Merge, AndFleetSayOnceThatTheyWaitForACardAndCanBeEnded) {
  const ScriptedProject project;
  project.tune("--out a");
  expect_merged(project, "a");
  const FileLock run_in_progress = lock_card(project / "out", "GPU-scripted", {});
  // `fleet` waits before it submits anything.
  for (const std::string arguments : {"merge a", "fleet space.yaml --gpus h100"}) {
    const std::string said = shell_quote(project.write("said", "").string());
    const Ran ran =
        shell(fmt::format("({0}) 2>{1} & for _ in $(seq 300); do grep -q waiting {1} && break; sleep 0.1; "
                          "done; sleep 0.2; kill $!; wait $!",
                          project.command(arguments), said));
    EXPECT_EQ(ran.status, 143) << arguments;
    const std::string text = project.read("said");
    EXPECT_THAT(lines_of(text),
                ::testing::Contains("autotune: waiting for another run to finish with the card GPU-scripted")
                    .Times(1))
        << text;
    EXPECT_THAT(text, Not(HasSubstr("failed")));
  }
}

}  // namespace
}  // namespace autotune::testing
