#include <csignal>

#include "cli/scripted_project.hpp"
#include "store/sqlite.hpp"

namespace autotune::testing {
namespace {

/// Has every phase: two sizes with different rows, a fault in the screening, and one that only the finals
/// find.
const Script eventful{.parameters = "{tile: [1, 2, 3, 4], threads: [32, 64]}",
                      .sizes = "[1000, 100000]",
                      .time_ns = "threads + (tile == 1 ? 10000 + 2 * n : tile == 2 ? 30000 + n : 5000)",
                      .fault = "tile == 3 ? 4 : tile == 4 && n % 2 != 0 ? 1 : 0"};

/// How many processes have the project as their working folder.
int processes_in(const Project& project) {
  int count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    std::error_code ignored;
    count += fs::read_symlink(entry.path() / "cwd", ignored) == project.path() ? 1 : 0;
  }
  return count;
}

void expect_no_process_left(const Project& project) {
  for (int tries = 0; tries < 100 && processes_in(project) > 0; ++tries) usleep(20'000);
  EXPECT_EQ(processes_in(project), 0);
}

struct Blow {
  const char* victim;
  int signal;
};

class Resume : public ::testing::TestWithParam<Blow> {};

TEST_P(Resume, EndsAsAnUnbrokenRunWhereverItWasHit) {
  const auto [victim, signal] = GetParam();
  const ScriptedProject project(eventful);
  const auto unbroken = project.tune();
  const std::string shipped = project.shipped();
  const size_t measurements = project.measurements();

  // A stride this short falls into each phase: the default, screening, admission, nearby sizes, races,
  // boundaries.
  for (size_t at = 1 + signal % 3; at <= measurements; at += signal == SIGKILL ? 3 : 11) {
    SCOPED_TRACE(at);
    fs::remove_all(project / "out");
    project.write("measurements", "");
    const Ran hit = project.autotune(
        "space.yaml",
        fmt::format("SCRIPTED_SIGNAL_AT={} SCRIPTED_VICTIM={} SCRIPTED_SIGNAL={}", at, victim, signal));
    expect_no_process_left(project);
    if (std::string_view(victim) == "worker") {
      EXPECT_EQ(hit.status, 0) << hit.err;
    } else if (hit.status != 0 || at + 5 < measurements) {
      EXPECT_EQ(hit.status, 128 + signal) << hit.err;
    }
    EXPECT_EQ(project.tune()["variants"], unbroken["variants"]);
    EXPECT_EQ(project.shipped(), shipped);
  }
}

INSTANTIATE_TEST_SUITE_P(Signals, Resume,
                         ::testing::Values(Blow{"coordinator", SIGKILL}, Blow{"coordinator", SIGINT},
                                           Blow{"coordinator", SIGTERM}, Blow{"worker", SIGKILL}),
                         [](const auto& test) {
                           return fmt::format("{}_{}", test.param.victim, test.param.signal);
                         });

TEST(Reuse, AnInterruptedRunKeepsItsTrialsAndItsBudget) {
  const ScriptedProject project({.parameters = "{tile: [3], threads: {from: 1, to: 200}}"});
  const Ran hit =
      project.autotune("space.yaml --max-variants 100", "SCRIPTED_SIGNAL_AT=60 SCRIPTED_SIGNAL=9");
  EXPECT_EQ(hit.status, 128 + SIGKILL);
  const auto summary = project.tune("--max-variants 100");
  EXPECT_GE(summary["reused"], 40);
  EXPECT_EQ(summary["variants"]["ok"], 100);
}

TEST(Reuse, AKillWhileCompilingLeavesNoProcess) {
  const ScriptedProject project({.parameters = "{tile: {from: 1, to: 3000}, threads: [64]}"});
  EXPECT_EQ(project.autotune("space.yaml", "SCRIPTED_SIGNAL_AT=3 SCRIPTED_SIGNAL=9").status, 128 + SIGKILL);
  expect_no_process_left(project);
}

TEST(Reuse, OnlyWhileAllThatTrialsDependOnIsUnchanged) {
  const ScriptedProject project;
  project.write("kernel.cuh", "#include \"inner/a.h\"\n" + std::string(ScriptedProject::kernel));
  project.write("inner/a.h", "#include \"b.h\"\n");
  project.write("inner/b.h", "// one\n");
  project.tune();
  EXPECT_EQ(project.tune()["reused"], 12);
  project.rewrite({.parameters = "{tile: [1, 2, 3, 4, 5], threads: [32, 64, 128]}", .more = "# a comment"});
  EXPECT_EQ(project.tune()["reused"], 12);

  project.write("inner/b.h", "// two\n");
  EXPECT_EQ(project.tune()["reused"], 0);
  project.rewrite({.more = "options: [--use_fast_math]"});
  EXPECT_EQ(project.tune()["reused"], 0);
  project.rewrite({.fault = "0 * n"});
  EXPECT_EQ(project.tune()["reused"], 0);
  EXPECT_EQ(project.tune("", "SCRIPTED_DRIVER=2")["reused"], 0);
  EXPECT_EQ(project.tune("", "SCRIPTED_GPU=Another SCRIPTED_CARD=another")["reused"], 0);
  EXPECT_EQ(project.tune("--fresh")["reused"], 0);
}

TEST(Safety, AFullDiskLosesNothingAndResumes) {
  const ScriptedProject project({.parameters = "{tile: [3], threads: {from: 1, to: 300}}"});
  project.tune("--max-variants 2");
  const std::string before = project.shipped();
  // A limit on the size of files fails writes as a full disk does, and needs no privilege.
  const Ran full = shell("ulimit -f 400; " + project.command("space.yaml"));
  EXPECT_EQ(full.status, 3) << full.err;
  EXPECT_THAT(full.err, HasSubstr("the same command to resume"));
  EXPECT_EQ(project.shipped(), before);
  const auto summary = project.tune();
  EXPECT_GT(summary["reused"], 2);
  EXPECT_EQ(winner_of(summary), variant(3, 64));
}

TEST(Safety, SeveralRunsShareAnOutputFolder) {
  const ScriptedProject project;
  const std::string other = project.command("space.yaml", "SCRIPTED_GPU=Other SCRIPTED_CARD=other");
  const Ran ran = shell(fmt::format("({0}) & a=$!; ({0}) & b=$!; ({1}) && wait $a && wait $b",
                                    project.command("space.yaml"), other));
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(project.recorded()["best"], variant(3, 64));
  EXPECT_THAT(project.autotune("emit").out, HasSubstr("No change"));
}

TEST(Safety, DamagedCacheEntriesAreRebuilt) {
  const ScriptedProject project;
  project.tune();
  for (const std::string extension : {".cubin", ".entry"}) {
    for (const auto& entry : fs::recursive_directory_iterator(project / "cache")) {
      if (entry.path().extension() == extension) fs::resize_file(entry.path(), entry.file_size() / 2);
    }
    EXPECT_EQ(project.tune("--out out" + extension)["variants"]["ok"], 12);
  }
}

TEST(Safety, NewerOrDamagedFilesAreRefusedAndLeftAlone) {
  const ScriptedProject project;
  project.tune();
  const std::string record = project.read(ScriptedProject::record);
  const std::string header = project.read("out/tuned_params.h");
  for (const auto& [content, message] : {std::pair{std::string(R"({"format": 99})"), "newer autotune"},
                                         {"<<<<<<< HEAD\n" + record, "damaged"}}) {
    project.write(ScriptedProject::record, content);
    for (const char* arguments : {"space.yaml", "emit"}) {
      const Ran ran = project.autotune(arguments);
      EXPECT_EQ(ran.status, 2);
      EXPECT_THAT(ran.err, HasSubstr(message));
      EXPECT_EQ(project.shipped(), content + header);
    }
  }
  project.write(ScriptedProject::record, record);
  Database(project / "out/trials/GPU-scripted.sqlite").execute("PRAGMA user_version = 99");
  EXPECT_THAT(project.autotune("space.yaml").err, HasSubstr("newer autotune"));
}

}  // namespace
}  // namespace autotune::testing
