// The sizes at which the rows of a header are checked.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "selection/large_sizes.hpp"
#include "selection/nearby_sizes.hpp"
#include "space/samples.hpp"

namespace autotune::testing {
namespace {

bool any_size(const Size& /*size*/) { return true; }

Size any_tuned_size() {
  Size tuned(*rc::gen::inRange<size_t>(1, 4));
  for (int64_t& extent : tuned) extent = *rc::gen::resize(100, rc::gen::inRange<int64_t>(256, 1 << 22));
  return tuned;
}

RC_GTEST_PROP(CheckedSizes, HaveEachAlignmentWithAPartialTileInEachDimensionAloneAndInAll, ()) {
  const Size tuned = any_tuned_size();
  const std::set<Size> sizes = partly_aligned_sizes(tuned, any_size);
  for (const int64_t unit : {1, 2, 4, 8, 16, 32}) {
    const auto is_odd_multiple = [&](int64_t extent) { return extent % (2 * unit) == unit && extent > unit; };
    const auto is_round = [](int64_t extent) { return extent % 256 == 0; };
    RC_ASSERT(std::ranges::any_of(
        sizes, [&](const Size& size) { return std::ranges::all_of(size, is_odd_multiple); }));
    for (size_t d = 0; d < tuned.size(); ++d) {
      RC_ASSERT(std::ranges::any_of(sizes, [&](const Size& size) {
        return is_odd_multiple(size[d]) && std::ranges::count_if(size, is_round) == std::ssize(size) - 1;
      }));
    }
  }
}

RC_GTEST_PROP(CheckedSizes, KeepToWhatTheSpaceRequires, ()) {
  const int64_t unit = *rc::gen::element<int64_t>(2, 3, 8, 128);
  Size tuned = any_tuned_size();
  tuned.back() *= unit;
  const SizeTest is_allowed = [&](const Size& size) { return size.back() % unit == 0; };
  for (const std::set<Size>& sizes : {partly_aligned_sizes(tuned, is_allowed),
                                      graded_sizes(tuned, is_allowed), narrow_sizes(tuned, is_allowed)}) {
    RC_ASSERT_FALSE(sizes.empty());
    RC_ASSERT(std::ranges::all_of(sizes, is_allowed));
  }
}

TEST(CheckedSizes, ReachTheBoundThatAConstraintSets) {
  const std::set<Size> sizes = graded_sizes({4096, 512}, [](const Size& size) { return size[1] <= 4096; });
  EXPECT_THAT(sizes, ::testing::IsSupersetOf({Size{35, 4096}, Size{35, 4095}}));
}

TEST(CheckedSizes, LieJustPastEachWrapOfAnOffsetOrAnIndex) {
  const Space space = SpaceFolder().space();
  const Device device = typical_device(90);
  const Ray ray(space, device, space.stated_default.value(), {1'000'000}, {0});
  std::vector<int64_t> wraps;
  for (const Ray::Point& point : ray.wrap_points()) {
    wraps.push_back(point.wrapping_bytes);
    const double wrap = point.wrapping_bytes > 0 ? static_cast<double>(point.wrapping_bytes) : 4 * 0x1p24;
    EXPECT_NEAR(ray.bytes_at(ray.at(point.factor)) / wrap, 1.06, 0.01);
  }
  EXPECT_THAT(wraps, ::testing::ElementsAre(4LL << 32, 4LL << 31, 1LL << 32, 1LL << 31, 0));
}

TEST(CheckedSizes, HaveNoWrapWhereNoBufferGrows) {
  const Space space = SpaceFolder().space({{"count: n", "count: 8"}, {"count: n", "count: 8"}});
  const Device device = typical_device(90);
  EXPECT_THAT(Ray(space, device, space.stated_default.value(), {1024}, {0}).wrap_points(),
              ::testing::IsEmpty());
}

}  // namespace
}  // namespace autotune::testing
