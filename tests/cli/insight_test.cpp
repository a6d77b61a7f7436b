// The scripted GPU reads 1000 GB/s, computes 10,000 GFLOP/s, and launches in 2 us.
#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

nlohmann::json insight_of(const ScriptedProject& project) {
  return project.recorded()["winners"][0]["insight"];
}

TEST(Insight, NamesWhatBoundsEachSize) {
  const ScriptedProject project({.parameters = "{tile: [1], threads: [64]}",
                                 .sizes = "[100, 101, 200, 300, 400, 500]",
                                 .time_ns = "n < 200 ? 3000 : 100000",
                                 .more = R"(measure:
  bytes: "n == 200 ? 92000000 : n == 500 ? 200000000 : 1000000"
  flops: "n == 300 ? 700000000 : 10000000")"});
  const std::string summary = project.autotune("space.yaml").out;
  for (const char* sentence : {"n=100, n=101: Bound by launch overhead",
                               "n=200: Bound by bandwidth, at 92% of the ceiling: only moving fewer",
                               "n=300: Bound by arithmetic, at 70% of the FP32 ceiling",
                               "n=400: Bound by latency, at 1% of the bandwidth",
                               "n=500: Bound by bandwidth, at 200% of the ceiling: a cache",
                               "1000 GB/s, 10000 FP32 GFLOP/s, and 2.0 us"})
    EXPECT_THAT(summary, HasSubstr(sentence));
  EXPECT_THAT(summary, ::testing::ContainsRegex("300 +10 \\(1%\\) +7000 \\(70%\\) +700.00 +0% +grid"));
  EXPECT_THAT(summary, Not(HasSubstr("Without")));
}

TEST(Insight, SaysWhatItAssumesAndWhereARangeEnds) {
  const ScriptedProject project({.parameters = "{tile: [1, 2, 4], threads: [512, 1024]}",
                                 .time_ns = "40000 / tile + 5120000 / threads"});
  const std::string summary = project.autotune("space.yaml").out;
  EXPECT_THAT(summary, HasSubstr("Without `measure.bytes`"));
  EXPECT_THAT(summary, HasSubstr("Without `measure.flops`"));
  EXPECT_THAT(summary, HasSubstr("try adding tile=8.")) << "and no block has 2048 threads";
  EXPECT_EQ(insight_of(project)["bytes"], 4);
}

TEST(Insight, AnEdgeThatIsLevelOrConstrainedIsNotWorthWidening) {
  const ScriptedProject project({.parameters = "{tile: [1, 2, 4], threads: [64, 128, 256]}",
                                 .time_ns = "40000 / tile + (threads == 64 ? 5000 : threads == 128 ? 10 : 0)",
                                 .more = "constraints: [tile <= 4]"});
  EXPECT_THAT(project.autotune("space.yaml").out, Not(HasSubstr("edge")));
  EXPECT_EQ(project.recorded()["winners"][0]["parameters"], variant(4, 256));
}

TEST(Insight, TimesTheNearestWorkingVariantWithTheCalculatorsBlock) {
  const ScriptedProject project(
      {.time_ns = "10000 + 4000 * (tile - 3) * (tile - 3) + (threads == 64 ? 0 : 20000)",
       .fault = "tile == 2 && threads == 128",
       .more = "constraints: [tile != 3 || threads != 128]"});
  EXPECT_THAT(project.autotune("space.yaml").out, HasSubstr("3.40x (128)"));
  project.rewrite({.parameters = "{tile: [3], threads: [64, 96]}"});
  EXPECT_THAT(project.autotune("space.yaml").out, HasSubstr("1.00x (64)"))
      << "96 threads leave warp slots empty";
  project.rewrite({.parameters = "{tile: [3], threads: [32, 96]}"});
  EXPECT_THAT(project.autotune("space.yaml").out, HasSubstr("no variant (1024)"));
}

TEST(Insight, NamesWhatLimitsOccupancy) {
  const ScriptedProject project({.parameters = "{tile: [1], threads: [32]}", .sizes = "[1, 2, 3, 4]"});
  std::string space = project.read("space.yaml");
  const std::string launch = "{block: threads, grid: 1}";
  space.replace(
      space.find(launch), launch.size(),
      R"yaml({block: "threads * (n == 1 ? 1 : n == 2 ? 24 : 8)", grid: 100000, shared_bytes: "n == 3 ? 100000 : 0"})yaml");
  project.write("space.yaml", space);
  const std::string summary = project.autotune("space.yaml").out;
  for (const char* row : {"50% +blocks per SM", "75% +block size", "25% +shared memory", "100% +nothing"})
    EXPECT_THAT(summary, ::testing::ContainsRegex(row));
}

}  // namespace
}  // namespace autotune::testing
