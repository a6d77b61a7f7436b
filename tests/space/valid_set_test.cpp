#include "space/valid_set.hpp"

#include <fmt/core.h>
#include <rapidcheck.h>

#include <map>
#include <set>

#include "samples.hpp"

namespace autotune::testing {
namespace {

const Device any_gpu = typical_device(90);

/// Its parameters are a, b, c and so on, and its size is z.
Space space_of(const std::vector<std::string>& values, const std::vector<std::string>& constraints,
               const std::string& sizes = "1") {
  std::string kernel = "k<0";
  std::string text = "parameters:\n";
  for (char name = 'a'; const std::string& list : values) {
    kernel += fmt::format(", {}", name);
    text += fmt::format("  {}: {}\n", name++, list);
  }
  text += "constraints:\n";
  for (const std::string& constraint : constraints) text += fmt::format("  - '{}'\n", constraint);
  text += fmt::format(
      "kernel: {}>\nsizes: {{z: {}}}\nsource: k.cu\nlaunch: {{block: 1, grid: 1}}\n"
      "arguments: {{name: y, type: int, count: 1, role: output}}\n",
      kernel, sizes);
  return SpaceFolder().read(text).instances.at(0);
}

std::vector<Config> all_combinations(const Space& space) {
  std::vector<Config> configs{{}};
  for (const Parameter& parameter : space.parameters) {
    std::vector<Config> longer;
    for (const Config& config : configs) {
      for (const int64_t value : parameter.values) longer.emplace_back(config).push_back(value);
    }
    configs = std::move(longer);
  }
  return configs;
}

std::vector<Config> members_of(const ValidSet& set) {
  std::vector<Config> members;
  set.for_each([&](const Config& config) {
    members.push_back(config);
    return true;
  });
  return members;
}

template <typename... Texts>
std::string any_text(Texts... texts) {
  return *rc::gen::element<std::string>(texts...);
}

std::string any_term(int depth) {
  if (depth == 0) return any_text("a", "b", "c", "d", "z", "2", "5");
  const std::string left = any_term(depth - 1);
  const std::string symbol = any_text("+", "+", "-", "*", "*", "%", "/", "&", "||", "<");
  return fmt::format("({} {} {})", left, symbol, any_term(*rc::gen::inRange(0, depth)));
}

Space any_space() {
  std::vector<std::string> values{any_text("{from: 1, to: 40}", "[2, 1]")};
  while (values.size() < 4) values.push_back(any_text("[1, 2, 4]", "[3, 0, 1]", "[-2, 5]", "7"));
  std::swap(values[0], values[*rc::gen::element(0, 1, 2, 3)]);
  std::vector<std::string> constraints(*rc::gen::element(0, 1, 2, 3, 4));
  for (std::string& constraint : constraints) {
    constraint = any_term(*rc::gen::element(0, 1, 2));
    constraint += any_text("<=", ">=", "!=", "!=", "==");
    constraint += any_term(*rc::gen::element(0, 1));
  }
  return space_of(values, constraints, any_text("4", "[1, 6]", "[9, 0, 2]"));
}

void check_against_brute_force(const Space& space) {
  std::vector<Config> valid;
  std::optional<Config> first_everywhere;
  try {
    for (const Config& config : all_combinations(space)) {
      const auto passes = std::ranges::count_if(
          space.sizes, [&](const Size& size) { return is_valid_at(space, config, size, any_gpu); });
      if (passes > 0) valid.push_back(config);
      if (passes == std::ssize(space.sizes) && !first_everywhere) first_everywhere = config;
    }
  } catch (const InputError&) {
    RC_ASSERT_THROWS_AS(ValidSet(space, any_gpu), InputError);
    return;
  }
  const ValidSet set(space, any_gpu);
  RC_ASSERT(members_of(set) == valid);
  RC_ASSERT(set.count().is_exact);
  RC_ASSERT(set.count().value == static_cast<double>(valid.size()));
  std::mt19937_64 random(1);
  const std::optional<Config> sampled = set.sample(random);
  RC_ASSERT(sampled.has_value() != valid.empty());
  if (sampled) RC_ASSERT(std::ranges::count(valid, *sampled) == 1);
  if (first_everywhere) {
    RC_ASSERT(default_config(space, any_gpu) == *first_everywhere);
  } else {
    RC_ASSERT_THROWS_AS(default_config(space, any_gpu), InputError);
  }
}

TEST(ValidSet, AgreesWithBruteForce) {
  EXPECT_TRUE(rc::check([] {
    for (int round = 0; round < 3; ++round) check_against_brute_force(any_space());
  }));
}

TEST(ValidSet, AnEarlierConstraintGuardsALaterOne) {
  const Space space = space_of({"[4, 6]", "[0, 1]", "[0, 4]"}, {"c != 0 || b == 7", "a % c == 0"});
  const ValidSet set(space, any_gpu);
  EXPECT_THAT(members_of(set), ::testing::ElementsAre(Config{4, 0, 4}, Config{4, 1, 4}));
  EXPECT_FALSE(set.contains({4, 0, 0}));
  EXPECT_FALSE(set.contains({8, 0, 4}));
}

TEST(ValidSet, CountsAGemmSpace) {
  const std::string tiles = "[16, 32, 64, 128]";
  const std::string threads = "[8, 16, 32]";
  const std::string widths = "[1, 2, 4, 8]";
  const std::string flag = "[0, 1]";
  const Space space = space_of(
      {tiles, tiles, "[16, 32]", threads, threads, threads, threads, widths, widths, flag, flag, flag, flag},
      {"a % (d * h) == 0", "b % (e * i) == 0", "a % (f * h) == 0", "b % (g * i) == 0", "c % (d * e / f) == 0",
       "c % (d * e / g) == 0", "not (a == 128 and b == 128 and d == 8 and e == 8)"});
  const ValidSet set(space, any_gpu);
  EXPECT_EQ(set.combinations(), 663552);
  EXPECT_EQ(set.count().value, 116928);
}

TEST(ValidSet, AnswersOnVastSpacesWithTightConstraints) {
  const std::vector<std::string> twelve(12, "{from: 1, to: 10}");
  const std::string sum = "a + b + c + d + e + f + g + h + i + j + k + l";
  const std::vector<std::pair<Space, double>> cases{
      {space_of(twelve, {}), 1e12},
      {space_of(twelve, {sum + " >= 118"}), 91},
      {space_of(twelve, {sum + " == 21"}), 167960},
      {space_of(twelve, {"l * k * j * i * h * g * f * e * d * c * b * a == 49"}), 66},
      {space_of(twelve, {"a % l == 9", "b == k", "c == j", "d == i", "e == h", "f == g"}), 1e5},
      {space_of(twelve, {"a <= b <= c <= d <= e <= f <= g <= h <= i <= j <= k <= l"}), 293930},
      {space_of({3, "{from: 1, to: 10000}"}, {"a * b * c == 9973"}), 3}};
  std::mt19937_64 random(1);
  for (const auto& [space, count] : cases) {
    const ValidSet set(space, any_gpu);
    EXPECT_TRUE(set.contains(default_config(space, any_gpu)));
    EXPECT_TRUE(set.contains(set.sample(random).value()));
    EXPECT_EQ(set.count_if_quick(), count);
  }
  EXPECT_THAT(refusal_of([&] {
                default_config(space_of(twelve, {sum + " < 50", "(" + sum + ") * 2 == 41"}), any_gpu);
              }),
              ::testing::HasSubstr("== 41' removed the last"));
}

TEST(ValidSet, SamplesWhatIsTooTangledToCount) {
  const Space space = space_of({2, "{from: 1, to: 1e6}"}, {"a + b == 1e6"});
  const ValidSet set(space, any_gpu);
  std::mt19937_64 random(1);
  std::set<Config> drawn;
  for (int i = 0; i < 20; ++i) drawn.insert(set.sample(random).value());
  EXPECT_EQ(drawn.size(), 20);
  for (const Config& config : drawn) EXPECT_EQ(config[0] + config[1], 1000000);
}

/// No two choices of values leave the same remainder of the constraint, so nothing is counted only once.
Space tangled_space(const std::string& test) {
  return space_of({12, "{from: 0, to: 9}"}, {"(a + 10 * b + 100 * c + 1e3 * d + 1e4 * e + 1e5 * f + 1e6 * g "
                                             "+ 1e7 * h + 1e8 * i + 1e9 * j + 1e10 * k + 1e11 * l) " +
                                             test});
}

TEST(ValidSet, EstimatesWhatIsTooTangledToCount) {
  const Space space = tangled_space("% 7 < 3");
  const ValidCount count = ValidSet(space, any_gpu).count(1'000'000);
  EXPECT_FALSE(count.is_exact);
  EXPECT_NEAR(count.value, 3e12 / 7, 2 * count.error);
  EXPECT_LT(count.error, 0.03 * count.value);

  const Space sparse = tangled_space("% 100000007 == 0");
  EXPECT_TRUE(std::isnan(ValidSet(sparse, any_gpu).count(100'000).value));
}

TEST(ValidSet, GivesUpOnADefaultThatItCannotFind) {
  EXPECT_THAT(refusal_of([] { default_config(tangled_space("* 2 % 4 == 1"), any_gpu, 100'000); }),
              ::testing::HasSubstr("state one as `default`"));
}

TEST(ValidSet, SamplesUniformly) {
  // Choosing evenly at each step would give a=3, with 1 of the 21 members, a third of the draws.
  const Space space = space_of({6, "{from: 1, to: 10}"}, {"a + b + c + d + e + f == 8"});
  const ValidSet set(space, any_gpu);
  std::mt19937_64 random(1);
  std::map<Config, int> draws;
  for (int i = 0; i < 21 * 40; ++i) ++draws[set.sample(random).value()];
  EXPECT_EQ(draws.size(), 21);
  for (const auto& [config, count] : draws) EXPECT_NEAR(count, 40, 24);
}

}  // namespace
}  // namespace autotune::testing
