// What the tuner makes of faults that show only in the checks of finalists and rows.
#include "cli/scripted_faults.hpp"
#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

using ::testing::Contains;
using Json = nlohmann::json;

/// Three variants that use shared memory and scratch. Tile 3 is the fastest, and tile 1 the default.
class RowChecks : public ::testing::Test {
 protected:
  RowChecks() {
    project_.write("kernel.cuh", R"(template <int tile>
__global__ void kernel(int* out, int* counts, long long time_ns, long long fault) {
  __shared__ int shared[tile];
  shared[threadIdx.x % tile] = *counts;
  __syncthreads();
  *out = shared[fault % tile];
})");
    sanitize_with("");
  }

  /// The stand-in runs these lines, with its words in $*, and then the worker that they end with.
  void sanitize_with(const std::string& lines) const {
    const fs::path script =
        project_.write("bin/compute-sanitizer", "#!/bin/sh\n" + lines + "\nshift $(($# - 3))\nexec \"$@\"\n");
    fs::permissions(script, fs::perms::owner_exec, fs::perm_options::add);
  }

  void write_space(Fault fault, const std::string& where, const std::string& scratch_fill = "") const {
    project_.write("space.yaml",
                   fmt::format(R"yaml(source: kernel.cuh
kernel: kernel<tile>
sizes: {}
parameters: {{tile: [1, 2, 3]}}
launch: {{block: 32, grid: 1}}
arguments:
  - {{name: out, type: int32, count: n * m, role: output}}
  - {{name: counts, type: int32, count: 4, role: scratch{}}}
  - {{name: time_ns, type: int64, value: "{}"}}
  - {{name: fault, type: int64, value: "({}) ? {} : 0"}}
{}
)yaml",
                               sizes_, scratch_fill, time_ns_, where, static_cast<int>(fault), more_));
  }

  Json tune(Fault fault, const std::string& where, const std::string& scratch_fill = "") const {
    write_space(fault, where, scratch_fill);
    return tune_again();
  }

  Json tune_again() const {
    return project_.tune("", without_nvcc() + " PATH=$PWD/bin:$PATH SCRIPTED_MEMORY=80000000000");
  }

  int shipped_tile() const { return project_.recorded()["rows"][0]["parameters"]["tile"]; }

  Json code_of(int tile) const {
    const Json record = project_.recorded();
    for (const Json& code : record["code"]) {
      if (code["parameters"]["tile"] == tile) return code;
    }
    throw std::runtime_error("the record has no such variant");
  }

  CsvRow trial_of(int tile) const { return project_.trials_by("tile").at(std::to_string(tile)); }

  static std::vector<std::string> notes_of(const Json& summary) { return summary["notes"]; }

  ScriptedProject project_;
  std::string time_ns_ = "13000 - 1000 * tile";
  std::string more_ = "verify: {reference: {kernel: kernel<1>}}";
  std::string sizes_ = "{n: 2**20, m: 1}";
};

TEST_F(RowChecks, ARightRowShipsWithNoNeedsAndIsNotCheckedAgain) {
  EXPECT_THAT(notes_of(tune(Fault::none, "true")), ::testing::ElementsAre(HasSubstr("changes the bits")));
  EXPECT_EQ(shipped_tile(), 3);
  EXPECT_FALSE(code_of(3).contains("alignments") || code_of(3).contains("limits"));

  const std::string shipped = project_.shipped();
  sanitize_with("touch ran");
  tune_again();
  EXPECT_EQ(project_.shipped(), shipped);
  EXPECT_FALSE(fs::exists(project_ / "ran"));
}

TEST_F(RowChecks, AFinalistThatFailsOnOtherInputsLoses) {
  tune(Fault::wrong_under_stress, "tile == 3");
  EXPECT_EQ(shipped_tile(), 2);
  EXPECT_EQ(trial_of(3).at("status"), "wrong_result");
}

TEST_F(RowChecks, ARowThatFailsOnlyAtPartlyAlignedSizesLoses) {
  tune(Fault::wrong, "tile > 1 && n % 16 == 8");
  EXPECT_EQ(shipped_tile(), 1);
  EXPECT_THAT(trial_of(2).at("cause"), HasSubstr("at n="));
}

TEST_F(RowChecks, ARowThatNeedsAlignmentShipsWithThatNeed) {
  EXPECT_THAT(notes_of(tune(Fault::loads_vectors, "tile == 3")),
              Contains(HasSubstr("'out' aligned to 16 bytes")));
  EXPECT_EQ(shipped_tile(), 3);
  EXPECT_EQ(code_of(3)["alignments"]["out"], 16);
  EXPECT_FALSE(code_of(1).contains("alignments"));
}

TEST_F(RowChecks, ARowThatReadsJustPastABufferLoses) {
  tune(Fault::reads_past_the_end, "tile == 3");
  EXPECT_EQ(shipped_tile(), 2);
  EXPECT_THAT(trial_of(3).at("cause"), HasSubstr("past the end of 'out'"));
}

TEST_F(RowChecks, ARowThatFailsPastAWrapIsBarredFromThereOn) {
  EXPECT_THAT(notes_of(tune(Fault::wrong, "tile == 3 && 4 * n * m > 2**32")), Contains(HasSubstr("barred")));
  EXPECT_EQ(shipped_tile(), 3);
  EXPECT_NEAR(code_of(3)["limits"]["buffer_bytes"].get<double>() / 0x1p32, 0.99, 0.01);
  EXPECT_FALSE(code_of(1).contains("limits"));
}

TEST_F(RowChecks, ARowThatFailsOnlyOnLongThinShapesIsBarredByThatDimension) {
  sizes_ = "{n: 1024, m: 1024}";
  tune(Fault::wrong, "tile == 3 && n > 200 * m && m > 16");
  EXPECT_EQ(shipped_tile(), 3);
  EXPECT_NEAR(code_of(3)["limits"]["sizes"]["n"].get<double>() / (200 * 35), 0.94, 0.06);
}

TEST_F(RowChecks, ARowLosesIfATunedSizeLiesBeyondWhereItFails) {
  sizes_ = "[{n: 1024, m: 2**14}, {n: 2**13, m: 1024}]";
  tune(Fault::wrong, "tile == 3 && n > 200 * m && m > 16");
  EXPECT_EQ(shipped_tile(), 2);
  EXPECT_EQ(trial_of(3).at("status"), "wrong_result");
}

TEST_F(RowChecks, ARowWhoseWorkGrowsAsTheSquareIsNotTakenToHang) {
  sizes_ = "{n: 2**12, m: 1}";
  time_ns_ = "n * n * m * m / 100 + 4000 - 1000 * tile";
  EXPECT_THAT(notes_of(tune(Fault::hang, "n * m > 2**24")), Contains(HasSubstr("were not checked")));
  EXPECT_FALSE(code_of(1)["limits"].contains("sizes") || code_of(1)["limits"].contains("buffer_bytes"));
}

TEST_F(RowChecks, ATimeoutAtALargeSizeIsABarOnlyIfSmallerSizesDoNotPredictIt) {
  more_ += "\nrequires: [m == 1, n < 2**30]";
  // The default is the first to run, and sets the pace. Tile 3 is far slower beyond the tuned size.
  sizes_ = "{n: [2**19, 2**20], m: 1}";
  time_ns_ = "tile == 3 && n > 2**21 ? 20 * n : tile == 3 ? n / 50 : tile == 1 && n < 2**20 ? 9000 : 30000";
  EXPECT_THAT(notes_of(tune(Fault::hang, "tile == 3 && n > 2**28")),
              ::testing::Each(Not(HasSubstr("barred"))));
  EXPECT_GT(code_of(3)["limits"]["unchecked_bytes"], 0);

  time_ns_ = "13000 - 1000 * tile";
  EXPECT_THAT(notes_of(tune(Fault::hang, "tile == 3 && 4 * n >= 2**31")), Contains(HasSubstr("barred")));
}

TEST_F(RowChecks, LargeSizesAreFoundWhateverTheSpaceRequires) {
  for (const char* requirement : {"is_pow2(n) && m == 1", "n % 1000 == 0 && m == 1"}) {
    fs::remove_all(project_ / "out");
    sizes_ = requirement[0] == 'n' ? "{n: 10**6, m: 1}" : "{n: 2**20, m: 1}";
    more_ = fmt::format("requires: ['{}']", requirement);
    tune(Fault::out_of_bounds, "tile == 3 && 4 * n > 2**32");
    EXPECT_NEAR(code_of(3)["limits"]["buffer_bytes"].get<double>() / 0x1p32, 0.99, 0.011) << requirement;
  }
}

TEST_F(RowChecks, AReferenceThatCannotBeLaunchedThereDoesNotHideAFault) {
  more_ = "verify: {reference: {kernel: kernel<1>, launch: {block: 32, grid: [1, 'ceil_div(n * m, 1024)']}}}";
  tune(Fault::illegal_access, "tile == 3 && 4 * n * m > 2**32");
  EXPECT_NEAR(code_of(3)["limits"]["buffer_bytes"].get<double>() / 0x1p32, 0.99, 0.01);
}

TEST_F(RowChecks, AKernelThatOnlyTakesRoundSizesIsNotBarredFromLargerOnes) {
  sizes_ = "[{n: 512, m: 8192}, {n: 4096, m: 512}]";
  EXPECT_THAT(notes_of(tune(Fault::also_as_reference, "n % 32 != 0 || m % 32 != 0")),
              ::testing::Each(Not(HasSubstr("barred"))));
  EXPECT_EQ(shipped_tile(), 3);
}

TEST_F(RowChecks, WithNoReferenceARowThatDisagreesWithTheDefaultBarsBoth) {
  more_ = "";
  tune(Fault::differs, "tile == 3 && 4 * n * m > 2**32");
  EXPECT_EQ(code_of(1)["limits"]["buffer_bytes"], code_of(3)["limits"]["buffer_bytes"]);
  EXPECT_GT(code_of(1)["limits"]["buffer_bytes"], 0);
}

TEST_F(RowChecks, ABarOutlivesARunThatCannotGetAsFar) {
  tune(Fault::wrong, "tile == 3 && 4 * n * m > 2**32");
  const Json bar = code_of(3)["limits"]["buffer_bytes"];
  project_.tune("", without_nvcc() + " SCRIPTED_DRIVER=2.0 SCRIPTED_MEMORY=4000000000");
  EXPECT_EQ(code_of(3)["limits"]["buffer_bytes"], bar);
}

TEST_F(RowChecks, ARecordFromBeforeTheChecksIsStaleAndGivesWayToACheckedOne) {
  tune(Fault::wrong, "tile == 3 && 4 * n * m > 2**32");
  fs::copy(project_ / "out", project_ / "checked", fs::copy_options::recursive);
  auto record = nlohmann::ordered_json::parse(project_.read(ScriptedProject::record));
  record["instances"][0].erase("checks");
  for (auto& code : record["instances"][0]["code"]) code.erase("limits");
  project_.write(ScriptedProject::record, record.dump());
  EXPECT_THAT(project_.autotune("status space.yaml", without_nvcc()).out, HasSubstr("this version's checks"));
  EXPECT_EQ(project_.autotune("merge checked").status, 0);
  EXPECT_TRUE(code_of(3).contains("limits"));
}

TEST_F(RowChecks, ARowStaysWhereTheGpuHasNoRoomToCheckIt) {
  tune(Fault::none, "true");
  fs::remove_all(project_ / "out");
  EXPECT_THAT(
      notes_of(project_.tune("", without_nvcc() + " SCRIPTED_MEMORY=8000000000")),
      Contains(HasSubstr("buffers of over 4 GiB, where a 32-bit offset or index may wrap, were not")));
  EXPECT_EQ(shipped_tile(), 3);
}

TEST_F(RowChecks, ScratchThatAnotherRowSpoilsIsFilledByTheLauncher) {
  tune(Fault::needs_own_scratch, "tile == 3", ", fill: 0");
  EXPECT_EQ(shipped_tile(), 3);
  EXPECT_EQ(project_.recorded()["fills_scratch"], true);
}

TEST_F(RowChecks, ARowThatSpoilsItsOwnScratchLosesUnlessTheDefaultDoesToo) {
  tune(Fault::needs_new_scratch, "tile == 3", ", fill: 0");
  EXPECT_EQ(shipped_tile(), 2);
  EXPECT_FALSE(project_.recorded().contains("fills_scratch"));
  tune(Fault::needs_new_scratch, "true", ", fill: 0");
  EXPECT_EQ(shipped_tile(), 3);
  EXPECT_EQ(project_.recorded()["fills_scratch"], true);
}

TEST_F(RowChecks, ARowThatOthersSpoilLosesIfItsScratchHasNoFill) {
  tune(Fault::needs_own_scratch, "tile == 3");
  EXPECT_EQ(shipped_tile(), 2);
  EXPECT_THAT(trial_of(3).at("cause"), HasSubstr("scratch buffer 'counts', which may need a `fill`"));
}

TEST_F(RowChecks, ARowThatOthersSpoilThroughAVariableLosesThoughTheScratchIsFilled) {
  project_.write("kernel.cuh", R"(__device__ int launches;
template <int tile>
__global__ void kernel(int* out, int*, long long, long long) { *out = launches += tile; })");
  tune(Fault::needs_own_variables, "tile == 3", ", fill: 0");
  EXPECT_EQ(shipped_tile(), 2);
  EXPECT_THAT(trial_of(3).at("cause"), HasSubstr("leaves in a `__device__` variable"));
}

TEST_F(RowChecks, ACheckThatFindsNoMemoryIsNoPass) {
  write_space(Fault::no_room_to_move, "tile == 3");
  const Ran ran = project_.autotune("space.yaml", without_nvcc());
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("no room"));
  EXPECT_FALSE(fs::exists(project_ / ScriptedProject::record));
}

TEST_F(RowChecks, BestIsAVariantWithNoBar) {
  tune(Fault::wrong, "tile == 3 && 4 * n * m > 2**32");
  EXPECT_EQ(shipped_tile(), 3);
  EXPECT_EQ(project_.recorded()["best"]["tile"], 2);
  EXPECT_NEAR(project_.recorded()["best_loss"].get<double>(), 0.1, 0.01);

  const std::string shipped = project_.shipped();
  tune_again();
  EXPECT_EQ(project_.shipped(), shipped);
}

TEST_F(RowChecks, BestIsCheckedAtLargeSizesThoughItIsNoRow) {
  sizes_ = "{n: [2**10, 2**20], m: 1}";
  time_ns_ = "tile == 2 ? 11000 : (tile == 1) == (n < 2**15) ? 10000 : 13000";
  tune(Fault::none, "true");
  EXPECT_EQ(project_.recorded()["best"]["tile"], 2);
  tune(Fault::wrong, "tile == 2 && 4 * n * m > 2**32");
  EXPECT_NE(project_.recorded()["best"]["tile"], 2);
  EXPECT_TRUE(code_of(2).contains("limits"));
}

TEST_F(RowChecks, BestDoesNotGiveWayToAVariantThatWasNotCheckedAsFar) {
  more_ = "verify: {reference: {kernel: kernel<1>, arguments: [out, counts, time_ns, time_ns]}}";
  time_ns_ = "n * m / 1000 * (tile == 3 ? 1 : 10**4)";
  EXPECT_THAT(notes_of(tune(Fault::out_of_bounds, "4 * n * m > 2**32")),
              Contains(HasSubstr("That variant is `best`")));
  EXPECT_EQ(project_.recorded()["best"]["tile"], 3);
}

TEST_F(RowChecks, WhereAllHaveBarsBestReachesAsFarAsTheDefault) {
  more_ = "verify: {reference: {kernel: kernel<1>, arguments: [out, counts, time_ns, time_ns]}}";
  EXPECT_THAT(notes_of(tune(Fault::wrong, "4 * n * m > 2**32")),
              Contains(HasSubstr("That variant is `best`")));
  EXPECT_EQ(project_.recorded()["best"]["tile"], 3);
  tune(Fault::wrong, "4 * n * m > (tile == 1 ? 2**32 : 2**31)");
  EXPECT_EQ(project_.recorded()["best"]["tile"], 1);
}

TEST_F(RowChecks, OnlyTheRowInWhichTheSanitizerFindsARaceLoses) {
  sanitize_with(
      "case \"$*\" in *racecheck*kernelILi3E*) echo '========= Error: Race reported between';; esac");
  tune(Fault::none, "true");
  EXPECT_EQ(shipped_tile(), 2);
  EXPECT_THAT(trial_of(3).at("cause"), HasSubstr("a barrier is missing"));
  EXPECT_EQ(trial_of(1).at("status"), "ok");
}

TEST_F(RowChecks, ARowThatWasNotLaunchedUnderTheSanitizerDoesNotCountAsChecked) {
  EXPECT_THAT(notes_of(tune(Fault::refused_under_a_tool, "tile == 3")),
              Contains(HasSubstr("compute-sanitizer did not check")));
  EXPECT_EQ(project_.recorded()["lacks_sanitizer"], true);
}

TEST_F(RowChecks, ASanitizerThatFailsIsNotedAndTriedAgainByTheNextRun) {
  sanitize_with("exit 1");
  EXPECT_THAT(notes_of(tune(Fault::none, "true")), Contains(HasSubstr("compute-sanitizer did not check")));
  EXPECT_EQ(shipped_tile(), 3);

  const std::string shipped = project_.shipped();
  EXPECT_THAT(notes_of(tune_again()), Contains(HasSubstr("compute-sanitizer did not check")));
  EXPECT_EQ(project_.shipped(), shipped);
  sanitize_with("");
  tune_again();
  EXPECT_FALSE(project_.recorded().contains("lacks_sanitizer"));
}

}  // namespace
}  // namespace autotune::testing
