#include <span>

#include "search/landscape.hpp"
#include "trial/occupancy.hpp"

namespace autotune::testing {
namespace {

const std::string bowl_parameters =
    "{tile: {from: 1, to: 12}, threads: {from: 32, to: 1024, step: 32}, blocks: {from: 1, to: 16}}";
const std::string bowl_launch = "{block: threads, grid: blocks}";
const Config bowl_bottom{5, 192, 11};

double bowl(const Config& c, size_t /*size*/) {
  return 10 + doublings(c[0], 5) + doublings(c[1], 192) + doublings(c[2], 11);
}

/// Over a few seeds. A search that misses counts as its whole length.
double mean_tries_until_bottom(const Landscape& landscape, const std::vector<PriorTimes>& prior_times = {}) {
  constexpr int seeds = 8;
  double tries = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const std::vector<Config> tried = landscape.search({"model", seed, 80}, prior_times);
    tries += static_cast<double>(std::ranges::find(tried, bowl_bottom) - tried.begin() + 1);
  }
  return tries / seeds;
}

TEST(Model, FindsTheOptimumBesideAFailingRegion) {
  const Landscape landscape(bowl_parameters, bowl_launch, [](const Config& c, size_t) {
    return c[0] * c[1] > 2000 ? HUGE_VAL : bowl(c, 0);
  });
  EXPECT_LT(mean_tries_until_bottom(landscape), 60);  // blindly: 3072
}

TEST(Model, CopesWithWordsAndNoise) {
  Random random(1);
  Landscape landscape(
      "{tile: [ant, bee, cat, dog, eel, fox], threads: {from: 32, to: 1024, step: 32}, blocks: {from: 1, to: "
      "16}}",
      bowl_launch, {});
  const auto truth = [&](const Config& c) {
    return (landscape.space.words[c[0]] == "dog" ? 10 : 12) + doublings(c[1], 192) + doublings(c[2], 11);
  };
  landscape.time_of = [&](const Config& c, size_t) {
    return truth(c) * std::normal_distribution(1.0, 0.02)(random);
  };
  EXPECT_LT(truth(std::ranges::min(landscape.search({"model", 0, 100}), {}, truth)), 10.2);
}

TEST(Model, FindsEachSizesOwnOptimum) {
  const Landscape landscape(
      bowl_parameters, bowl_launch,
      [](const Config& c, size_t size) {
        return size == 0 ? bowl(c, 0) : 10 + doublings(c[0], 2) + doublings(c[1], 768) + doublings(c[2], 3);
      },
      "sizes: {n: [1, 2]}");
  EXPECT_THAT(landscape.search({"model", 0, 200}), ::testing::IsSupersetOf({bowl_bottom, Config{2, 768, 3}}));
}

TEST(Model, GainsFromAGoodPriorAndLosesLittleToABadOne) {
  const Landscape landscape(bowl_parameters, bowl_launch, bowl);
  PriorTimes similar;
  PriorTimes reversed;
  for (const Config& c : *landscape.domain.list()) {
    similar[c] = 3 * bowl(c, 0) + doublings(c[2], 8);
    reversed[c] = 1 / bowl(c, 0);
  }
  const double cold = mean_tries_until_bottom(landscape);
  EXPECT_LT(mean_tries_until_bottom(landscape, {similar}), cold / 2);
  EXPECT_LT(mean_tries_until_bottom(landscape, {reversed}), 1.25 * cold);
}

TEST(Model, FillsAnIdleGpuWithLaunchesOfCompiledPrograms) {
  const Landscape landscape("{tile: {from: 1, to: 500}, threads: [64, 128, 256], blocks: {from: 1, to: 16}}",
                            bowl_launch, bowl);
  const auto strategy = make_strategy(landscape.domain, {.strategy = "model", .jobs = 4});
  for (const Config& c : {Config{3, 64, 1}, {3, 128, 8}, {3, 256, 2}, {3, 256, 16}})
    strategy->tell(c, landscape.observe(c));
  std::vector<Config> asked;
  while (const auto config = strategy->ask()) asked.push_back(*config);
  ASSERT_GT(asked.size(), 8);
  for (size_t i = 8; i < asked.size(); ++i) EXPECT_EQ(asked[i][0], 3);
}

TEST(Model, LooksFurtherAheadOnlyInALongSearchOfCheapVariants) {
  const auto growth_of_look_ahead = [](double scale, size_t variants) {
    const Landscape landscape(bowl_parameters, bowl_launch,
                              [&](const Config& c, size_t) { return scale * bowl(c, 0); });
    const auto strategy = make_strategy(landscape.domain, {"model", 0, 1000});
    const size_t at_first = strategy->look_ahead();
    for (const Config& c : std::span(*landscape.domain.list()).first(variants))
      strategy->tell(c, landscape.observe(c));
    return strategy->look_ahead() - at_first;
  };
  EXPECT_EQ(growth_of_look_ahead(1, 200), 0);
  EXPECT_GT(growth_of_look_ahead(1, 900), 50);
  EXPECT_EQ(growth_of_look_ahead(1e4, 900), 0);
}

TEST(Model, AimsAboutAsWellInHasteAndRepeatsNothing) {
  const auto good_finds = [](double scale) {
    const Landscape landscape(bowl_parameters, bowl_launch,
                              [&](const Config& c, size_t) { return scale * bowl(c, 0); });
    const std::vector<Config> tried = landscape.search({"model", 0, 800});
    EXPECT_EQ(ConfigSet(tried.begin(), tried.end()).size(), 800);
    return std::ranges::count_if(std::span(tried).last(500), [](const Config& c) { return bowl(c, 0) < 12; });
  };
  const auto unhurried = static_cast<double>(good_finds(1e4));
  EXPECT_GT(good_finds(1), 0.75 * unhurried);
}

TEST(Auto, TriesAllThatIsQuickAndElseStopsWhenGainsDryUp) {
  Landscape landscape(bowl_parameters, bowl_launch, bowl);
  landscape.compile_seconds = 20;
  EXPECT_EQ(landscape.search({.jobs = 16}).size(), 6144);

  landscape.time_of = [](const Config& c, size_t) { return 1e4 * bowl(c, 0); };
  const std::vector<Config> tried = landscape.search({.jobs = 16});
  EXPECT_LT(tried.size(), 600);
  EXPECT_THAT(tried, ::testing::Contains(bowl_bottom));
  EXPECT_EQ(landscape.search({.max_variants = 700}).size(), 700);
}

TEST(Auto, CountsTheCostOfCompiling) {
  Landscape landscape("{tile: {from: 1, to: 2000}}", "{block: 32, grid: 1}",
                      [](const Config& c, size_t) { return 10 + doublings(c[0], 77); });
  landscape.compile_seconds = 0.3;
  EXPECT_EQ(landscape.search({.jobs = 16}).size(), 2000);
  EXPECT_LT(landscape.search({.jobs = 2}).size(), 600);
}

TEST(Occupancy, IsLimitedByThreadsRegistersOrSharedMemory) {
  const Device device = typical_device(90);
  EXPECT_EQ(resident_blocks({.block = {32, 1, 1}}, {32}, device), 32);
  EXPECT_EQ(resident_blocks({.block = {32, 8, 1}}, {32}, device), 8);
  EXPECT_EQ(resident_blocks({.block = {256, 1, 1}}, {33}, device), 6);
  EXPECT_EQ(resident_blocks({.block = {1024, 1, 1}}, {65}, device), 0);
  EXPECT_EQ(resident_blocks({.block = {64, 1, 1}, .shared_bytes = 40 << 10}, {32, 0, 17 << 10}, device), 3);
}

}  // namespace
}  // namespace autotune::testing
