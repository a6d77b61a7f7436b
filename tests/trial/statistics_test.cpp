#include "trial/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace autotune {
namespace {

TEST(GeometricMean, AllowsZeroAndInfinity) {
  EXPECT_DOUBLE_EQ(geometric_mean({2, 8}), 4);
  EXPECT_LT(geometric_mean({0, 1}), geometric_mean({0, 2}));
  EXPECT_EQ(geometric_mean({0, HUGE_VAL}), HUGE_VAL);
}

}  // namespace
}  // namespace autotune
