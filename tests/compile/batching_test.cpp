#include "compile/batching.hpp"

#include <gtest/gtest.h>

namespace autotune::testing {
namespace {

/// The sizes of the batches that idle processes take, one after the other.
std::vector<size_t> first_round(const CompileCost& cost, size_t waiting, size_t processes) {
  BatchSizer sizer;
  sizer.observe(1, cost);
  std::vector<size_t> sizes;
  for (size_t idle = processes; idle > 0 && waiting > 0; --idle) {
    sizes.push_back(std::min(waiting, sizer.next(waiting, processes, idle)));
    waiting -= sizes.back();
  }
  return sizes;
}

TEST(Batches, OfASourceThatIsSlowToParseTakeEverythingInOneRound) {
  EXPECT_EQ(first_round({20, 0.025}, 100, 16), (std::vector<size_t>{50, 50}));
  EXPECT_EQ(first_round({0.3, 0.03}, 160, 16), std::vector<size_t>(16, 10));
}

TEST(Batches, OfProgramsThatAreSlowToCompileHoldOneEach) {
  EXPECT_EQ(first_round({0.3, 3}, 100, 16), std::vector<size_t>(16, 1));
}

}  // namespace
}  // namespace autotune::testing
