#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <bit>
#include <random>
#include <set>

#include "selection/boundaries.hpp"
#include "selection/cover.hpp"
#include "selection/nearby_sizes.hpp"
#include "selection/race.hpp"

namespace autotune {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

TEST(Estimate, IgnoresAStalledLaunch) {
  EXPECT_DOUBLE_EQ(estimate({7, 7, 7, 7, 7, 7, 7, 2000}).time_us, 7);
  EXPECT_DOUBLE_EQ(estimate({2000, 7}).time_us, 7);
}

TEST(Estimate, ItsIntervalHoldsTheTruthNineteenTimesInTwenty) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> noise(7, 0.3);
  int hits = 0;
  for (int run = 0; run < 2000; ++run) {
    std::vector<double> samples(20);
    std::ranges::generate(samples, [&] { return noise(random); });
    const Estimate time = estimate(samples);
    hits += std::abs(time.time_us - 7) <= time.error_us ? 1 : 0;
  }
  EXPECT_NEAR(hits, 1900, 35);
}

TEST(Race, DropsClearLosersAndEndsAmongTies) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> noise(0, 0.3);
  const std::map<Config, double> truth{{{0}, 7}, {{1}, 7}, {{2}, 9}};
  Race race;
  for (const auto& [config, time] : truth) race.enter(config, 0);
  for (auto racing = race.unsettled(); !racing.empty(); racing = race.unsettled()) {
    for (const Config& config : racing) {
      std::vector<double> samples(16);
      std::ranges::generate(samples, [&] { return truth.at(config) + noise(random); });
      race.add_samples(config, samples);
    }
  }
  EXPECT_EQ(race.estimates().at({2}).samples, 16);
  EXPECT_GE(race.estimates().at({1}).samples, 128);
}

TEST(Race, AnIncumbentFallsOnlyToASignificantGainOfOnePerCent) {
  const auto winner = [](double challenger_us, double error_us) {
    return choose_winner({{{0}, {100, error_us, 64}}, {{1}, {challenger_us, error_us, 64}}}, Config{0})
        .front();
  };
  EXPECT_EQ(winner(99.5, 0.01), 0);
  EXPECT_EQ(winner(98, 2), 0);
  EXPECT_EQ(winner(98, 0.1), 1);
}

Space one_compiled_parameter() { return {.parameters = {{.name = "p", .is_compiled = true}}}; }

RC_GTEST_PROP(Cover, UsesAsFewInstantiationsAsBruteForce, ()) {
  constexpr int variants = 6;
  TimeTable table(*rc::gen::inRange<size_t>(1, 7));
  for (auto& times : table) {
    for (int variant = 0; variant < variants; ++variant)
      times[{variant}] = 100 + 1.5 * *rc::gen::resize(100, rc::gen::inRange(0, 8));
  }
  int fewest = variants;
  for (unsigned subset = 1; subset < 1U << variants; ++subset) {
    bool covers = true;
    for (size_t size = 0; size < table.size(); ++size) {
      bool is_covered = false;
      for (int variant = 0; variant < variants; ++variant)
        is_covered |= (subset >> variant & 1) != 0 && loss_of(table, size, {variant}) <= 0.02;
      covers &= is_covered;
    }
    if (covers) fewest = std::min(fewest, std::popcount(subset));
  }
  const std::vector<Config> rows = choose_rows(one_compiled_parameter(), table, 0.02);
  RC_ASSERT(std::ssize(std::set(rows.begin(), rows.end())) == fewest);
  for (size_t size = 0; size < table.size(); ++size) RC_ASSERT(loss_of(table, size, rows[size]) <= 0.02);
}

TEST(Cover, ACapCostsAsLittleAsItCan) {
  const TimeTable table{{{{0}, 100}, {{1}, 150}, {{2}, 110}}, {{{0}, 130}, {{1}, 100}, {{2}, 108}}};
  Space space = one_compiled_parameter();
  EXPECT_THAT(choose_rows(space, table, 0.02), ElementsAre(Config{0}, Config{1}));
  space.max_instantiations = 1;
  EXPECT_THAT(choose_rows(space, table, 0.02), ElementsAre(Config{2}, Config{2}));
}

bool box_holds(const Box& box, const Size& size) {
  for (size_t d = 0; d < size.size(); ++d) {
    if ((box.from[d] && size[d] < *box.from[d]) || (box.below[d] && size[d] >= *box.below[d])) return false;
  }
  return true;
}

RC_GTEST_PROP(Boundaries, EverySizeIsInOneBoxAndEachTunedSizeInItsOwn, ()) {
  const auto any_size = rc::gen::container<Size>(2, rc::gen::resize(100, rc::gen::inRange<int64_t>(-3, 300)));
  const auto sizes = *rc::gen::unique<std::vector<Size>>(*rc::gen::inRange<size_t>(1, 9), any_size);
  std::vector<Config> rows(sizes.size());
  std::ranges::generate(rows, [] { return Config{*rc::gen::inRange(0, 3)}; });
  const std::vector<Box> boxes = place_boundaries(
      sizes, rows, [](size_t, size_t, const Size& at) { return Comparison{at, at[0] % 2 == 0}; });
  for (size_t i = 0; i < sizes.size(); ++i) RC_ASSERT(box_holds(boxes[i], sizes[i]));
  const Size other = *any_size;
  RC_ASSERT(std::ranges::count_if(boxes, [&](const Box& box) { return box_holds(box, other); }) == 1);
}

TEST(NearbySizes, AreRaggedTinyAndUnequalInTheirDimensions) {
  const auto anything = [](const Size&) { return true; };
  EXPECT_THAT(ragged_and_tiny_sizes({4096}, anything),
              ElementsAre(Size{1}, Size{2}, Size{35}, Size{1021}, Size{4095}, Size{4207}));
  EXPECT_THAT(ragged_and_tiny_sizes({64, 64}, anything), Contains(Size{63, 61}));
  EXPECT_TRUE(ragged_and_tiny_sizes({}, anything).empty());
}

TEST(NearbySizes, AreAsRaggedAsTheRequirementsAllow) {
  EXPECT_THAT(ragged_and_tiny_sizes({3000}, [](const Size& s) { return s[0] % 12 == 0; }),
              ::testing::IsSupersetOf({Size{12}, Size{2988}}));
  EXPECT_THAT(ragged_and_tiny_sizes({1 << 20}, [](const Size& s) { return s[0] % 8192 == 0; }),
              ::testing::IsSupersetOf({Size{8192}, Size{(1 << 20) - 8192}}));
  EXPECT_THAT(ragged_and_tiny_sizes({64, 64}, [](const Size& s) { return s[0] == s[1]; }),
              Contains(Size{63, 63}));
  EXPECT_TRUE(ragged_and_tiny_sizes({64}, [](const Size& s) { return s[0] == 64; }).empty());
}

}  // namespace
}  // namespace autotune
