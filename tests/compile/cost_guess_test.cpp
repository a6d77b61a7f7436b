#include "compile/cost_guess.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

namespace autotune::testing {
namespace {

Program program_with(int macro, int first, int second) {
  return {{.text = fmt::format("#define TILE {}\n#include \"kernel.cuh\"\n", macro)},
          {fmt::format("kernel<float, {}, {}, true>", first, second)}};
}

TEST(CostGuess, PredictsAnUnseenMixOfMacrosAndTemplateArguments) {
  CostGuess costs;
  EXPECT_EQ(costs.excess(program_with(1, 1, 1)), 0);
  // Half of the eight mixes. The two arguments have the same values, but only the first costs anything.
  const auto observe = [&](int macro, int first, int second) {
    costs.observe(program_with(macro, first, second), macro * macro * first);
  };
  observe(1, 1, 1);
  observe(1, 2, 2);
  observe(2, 1, 2);
  observe(2, 2, 1);

  const double cheapest = costs.excess(program_with(1, 1, 2));
  EXPECT_NEAR(std::exp(costs.excess(program_with(1, 2, 1)) - cheapest), 2, 1e-9);
  EXPECT_NEAR(std::exp(costs.excess(program_with(2, 1, 1)) - cheapest), 4, 1e-9);
  EXPECT_NEAR(std::exp(costs.excess(program_with(2, 2, 2)) - cheapest), 8, 1e-9);
}

}  // namespace
}  // namespace autotune::testing
