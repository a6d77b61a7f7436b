#include "trial/run_length.hpp"

#include <gtest/gtest.h>

namespace autotune {
namespace {

constexpr int64_t l2_bytes = 50 << 20;

TEST(RunLength, ShrinksAsTheCopiesGrow) {
  EXPECT_EQ(longest_run_with_copies(0, l2_bytes, true), longest_run);
  EXPECT_EQ(longest_run_with_copies(l2_bytes, l2_bytes, true), 5);
  EXPECT_EQ(longest_run_with_copies(10 * l2_bytes, l2_bytes, true), 1);
  EXPECT_EQ(longest_run_with_copies(10 * l2_bytes + 1, l2_bytes, true), 0);
}

TEST(RunLength, KeepsWarmCopiesInTheCache) {
  EXPECT_EQ(longest_run_with_copies(l2_bytes / 8, l2_bytes, false), 4);
}

TEST(RunLength, IsZeroForALongLaunch) {
  EXPECT_EQ(longest_run_in_time(0), longest_run);
  EXPECT_EQ(longest_run_in_time(100), 5);
  EXPECT_EQ(longest_run_in_time(501), 0);
}

}  // namespace
}  // namespace autotune
