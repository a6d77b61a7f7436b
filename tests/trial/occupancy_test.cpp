#include "trial/occupancy.hpp"

#include <gtest/gtest.h>

namespace autotune {
namespace {

int64_t blocks_with(int64_t shared_bytes, CacheConfig cache, int carveout, const Device& device) {
  return resident_blocks(
      {.block = {256, 1, 1}, .shared_bytes = shared_bytes, .cache = cache, .carveout = carveout},
      {.registers = 32}, device);
}

TEST(Occupancy, FollowsTheCacheConfigUnlessACarveoutIsGiven) {
  const Device h100 = typical_device(90);
  EXPECT_EQ(blocks_with(24 << 10, CacheConfig::none, -1, h100), 8);
  EXPECT_EQ(blocks_with(24 << 10, CacheConfig::shared, -1, h100), 8);
  EXPECT_EQ(blocks_with(24 << 10, CacheConfig::equal, -1, h100), 5);
  EXPECT_EQ(blocks_with(24 << 10, CacheConfig::l1, -1, h100), 1);
  EXPECT_EQ(blocks_with(24 << 10, CacheConfig::none, 0, h100), 1);
  EXPECT_EQ(blocks_with(24 << 10, CacheConfig::l1, 100, h100), 8);
}

TEST(Occupancy, ReachesEachLimitOnKnownAndUnknownArchitectures) {
  for (const int architecture : {75, 80, 86, 87, 88, 89, 90, 100, 103, 107, 110, 120, 121, 129, 130, 990}) {
    SCOPED_TRACE(architecture);
    const Device device = typical_device(architecture);
    EXPECT_EQ(blocks_with(0, CacheConfig::none, -1, device), device.max_threads_per_sm / 256);
    EXPECT_EQ(blocks_with(device.max_shared_per_block, CacheConfig::l1, -1, device), 1);
    EXPECT_EQ(blocks_with(device.max_shared_per_block + 1, CacheConfig::none, -1, device), 0);
    EXPECT_EQ(resident_blocks({.block = {256, 1, 1}}, {.registers = 128}, device), 2);
    EXPECT_EQ(resident_blocks({.block = {1 << 20, 1 << 20, 1}}, {}, device), 0);
  }
}

TEST(Occupancy, UsesMoreSharedMemoryThanTheCalculatorKnowsOf) {
  Device device = typical_device(130);
  device.max_shared_per_sm = 512 << 10;
  device.max_shared_per_block = 511 << 10;
  EXPECT_EQ(blocks_with(250 << 10, CacheConfig::none, -1, device), 2);
}

}  // namespace
}  // namespace autotune
