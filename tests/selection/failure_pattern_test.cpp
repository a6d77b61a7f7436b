#include "selection/failure_pattern.hpp"

#include <gmock/gmock.h>

namespace autotune {
namespace {

std::optional<FailurePattern> pattern_in_grid(bool (*fails)(int64_t, int64_t)) {
  std::map<Config, bool> has_failed;
  for (const int64_t first : {1, 2, 3}) {
    for (const int64_t second : {1, 2, 3}) has_failed[{first, second}] = fails(first, second);
  }
  return find_failure_pattern(has_failed);
}

TEST(FailurePattern, NamesTheValuesThatExplainEveryFailure) {
  const FailurePattern pattern = pattern_in_grid([](int64_t, int64_t second) { return second > 1; }).value();
  EXPECT_EQ(pattern.parameter, 1);
  EXPECT_THAT(pattern.values, ::testing::ElementsAre(2, 3));
}

TEST(FailurePattern, IsNoneWhereOneParameterDoesNotTellThemApart) {
  EXPECT_FALSE(pattern_in_grid([](int64_t first, int64_t second) { return first == 3 && second > 1; }));
  EXPECT_FALSE(pattern_in_grid([](int64_t, int64_t) { return true; }));
  EXPECT_FALSE(pattern_in_grid([](int64_t, int64_t) { return false; }));
}

}  // namespace
}  // namespace autotune
