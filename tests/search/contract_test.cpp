// What every strategy promises.
#include <set>

#include "search/landscape.hpp"

namespace autotune::testing {
namespace {

class EveryStrategy : public ::testing::TestWithParam<std::string> {
 protected:
  static SearchOptions options(uint64_t seed = 0) { return {GetParam(), seed, 100'000}; }

  // Some variants fail, some exceed the GPU's limits, and some are valid at one size only.
  Landscape small_{
      "{tile: [1, 2, 3, 4], threads: [32, 96, 128, 512, 2048], blocks: {from: 1, to: 6}}",
      "{block: threads, grid: blocks}",
      [](const Config& c, size_t) { return c[0] == 3 ? HUGE_VAL : 5 + doublings(c[1] * c[2], 300); },
      "sizes: {n: [1024, 4096]}\nconstraints: [tile * threads <= n]"};
};

TEST_P(EveryStrategy, AsksForEachValidVariantOnceWhateverTheOrderOfAnswers) {
  const auto strategy = make_strategy(small_.domain, options());
  std::multiset<Config> seen{{1, 32, 1}, {2, 96, 4}};
  for (const Config& stored : seen) strategy->tell(stored, small_.observe(stored));
  Random random(1);
  for (std::vector<Config> outstanding;;) {
    while (outstanding.size() < strategy->look_ahead()) {
      const std::optional<Config> config = strategy->ask();
      if (!config) break;
      seen.insert(outstanding.emplace_back(*config));
    }
    if (outstanding.empty()) break;
    std::ranges::shuffle(outstanding, random);
    strategy->tell(outstanding.back(), small_.observe(outstanding.back()));
    outstanding.pop_back();
  }
  EXPECT_THAT(seen, ::testing::UnorderedElementsAreArray(*small_.domain.list()));
}

TEST_P(EveryStrategy, RepeatsItselfWithTheSameSeed) {
  EXPECT_EQ(small_.search(options(7)), small_.search(options(7)));
}

TEST_P(EveryStrategy, CopesWithNothingButFailuresOrTies) {
  for (const double time : {HUGE_VAL, 0.0, 4.0}) {
    small_.time_of = [=](const Config&, size_t) { return time; };
    EXPECT_EQ(small_.search(options()).size(), small_.domain.count());
  }
}

TEST_P(EveryStrategy, EndsAfterALoneVariant) {
  const Landscape lone("{tile: [1]}", "{block: 32, grid: 1}", [](const Config&, size_t) { return 1.0; });
  EXPECT_EQ(lone.search({GetParam()}), std::vector<Config>{{1}});
}

TEST_P(EveryStrategy, SearchesAVastSpaceWithoutListingIt) {
  const Landscape vast(
      "{tile: {from: 1, to: 1000}, a: {from: 1, to: 1000}, b: {from: 1, to: 1000}, c: {from: 1, to: 1000}}",
      "{block: a, grid: b + c}", [](const Config& c, size_t) { return 1 + doublings(c[2], 100); },
      "constraints: [a % 4 == 0]");
  const std::vector<Config> tried = vast.search({GetParam(), 0, 30});
  EXPECT_EQ(std::set(tried.begin(), tried.end()).size(), 30);
  for (const Config& config : tried) EXPECT_TRUE(vast.domain.contains(config));
}

INSTANTIATE_TEST_SUITE_P(Search, EveryStrategy, ::testing::ValuesIn(strategy_names()),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace autotune::testing
