#include "selection/boundaries.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

namespace autotune {
namespace {

double log_extent(int64_t extent) { return std::asinh(static_cast<double>(extent)); }

/// A round number near the geometric mean, above `low` and at most `high`.
int64_t midway(int64_t low, int64_t high) {
  auto middle = static_cast<int64_t>(std::llround(std::sinh((log_extent(low) + log_extent(high)) / 2)));
  if (middle > 0) {
    const auto unit =
        static_cast<int64_t>(std::max<uint64_t>(1, std::bit_floor(static_cast<uint64_t>(middle)) / 16));
    middle = (middle + unit / 2) / unit * unit;
  }
  return std::clamp(middle, low + 1, high);
}

/// Splits the tuned sizes as a k-d tree does, which suits lists of sizes as well as grids.
class Splitter {
 public:
  Splitter(const std::vector<Size>& sizes, const std::vector<Config>& rows, const CompareAtSize& compare,
           const std::vector<std::optional<Box>>& earlier, std::optional<size_t> first_axis)
      : sizes_(sizes), rows_(rows), compare_(compare), earlier_(earlier), first_axis_(first_axis) {}

  void split(const std::vector<size_t>& members, const Box& box, std::vector<Box>& boxes) const {
    if (members.size() == 1) {
      boxes[members[0]] = box;
      return;
    }
    size_t axis = 0;
    std::set<int64_t> extents;
    for (size_t d = 0; d < box.from.size(); ++d) {
      std::set<int64_t> here;
      for (const size_t member : members) here.insert(sizes_[member][d]);
      const bool is_first = d == first_axis_ && here.size() > 1;
      if (is_first || here.size() > extents.size()) std::tie(axis, extents) = std::pair(d, here);
      if (is_first) break;
    }
    const auto high = std::next(extents.begin(), std::ssize(extents) / 2);
    std::vector<size_t> lower;
    std::vector<size_t> upper;
    for (const size_t member : members) (sizes_[member][axis] < *high ? lower : upper).push_back(member);

    Box lower_box = box;
    Box upper_box = box;
    lower_box.below[axis] = upper_box.from[axis] = boundary(lower, upper, axis, *std::prev(high), *high);
    split(lower, lower_box, boxes);
    split(upper, upper_box, boxes);
  }

 private:
  double distance(size_t a, size_t b) const {
    return std::transform_reduce(
        sizes_[a].begin(), sizes_[a].end(), sizes_[b].begin(), 0.0, std::plus(),
        [](int64_t x, int64_t y) { return std::abs(log_extent(x) - log_extent(y)); });
  }

  /// The nearest two sizes that face each other across the gap and have different rows.
  std::optional<std::pair<size_t, size_t>> rivals(const std::vector<size_t>& lower,
                                                  const std::vector<size_t>& upper, size_t axis,
                                                  int64_t low) const {
    std::optional<std::pair<size_t, size_t>> nearest;
    for (const size_t a : lower) {
      const size_t b = std::ranges::min(upper, {}, [&](size_t other) { return distance(a, other); });
      if (sizes_[a][axis] != low || rows_[a] == rows_[b]) continue;
      if (!nearest || distance(a, b) <= distance(nearest->first, nearest->second)) nearest = {a, b};
    }
    return nearest;
  }

  int64_t boundary(const std::vector<size_t>& lower, const std::vector<size_t>& upper, size_t axis,
                   int64_t low, int64_t high) const {
    constexpr int most_comparisons = 4;
    const double close_enough = std::log(1.3);
    const auto pair = rivals(lower, upper, axis, low);
    if (pair && !earlier_.empty() && earlier_[pair->first] && earlier_[pair->second]) {
      const std::optional<int64_t> kept = earlier_[pair->first]->below[axis];
      if (kept && *kept > low && *kept <= high) return *kept;
    }
    for (int comparisons = 0; pair && comparisons < most_comparisons &&
                              log_extent(high) - log_extent(low) > close_enough && high - low > 1;
         ++comparisons) {
      Size between = sizes_[pair->first];
      between[axis] = std::min(midway(low, high), high - 1);
      const std::optional<Comparison> comparison = compare_(pair->first, pair->second, between);
      if (!comparison || comparison->size[axis] <= low || comparison->size[axis] >= high) break;
      (comparison->lower_wins ? low : high) = comparison->size[axis];
    }
    return midway(low, high);
  }

  const std::vector<Size>& sizes_;
  const std::vector<Config>& rows_;
  const CompareAtSize& compare_;
  const std::vector<std::optional<Box>>& earlier_;
  std::optional<size_t> first_axis_;
};

}  // namespace

std::vector<Box> place_boundaries(const std::vector<Size>& sizes, const std::vector<Config>& rows,
                                  const CompareAtSize& compare,
                                  const std::vector<std::optional<Box>>& earlier,
                                  std::optional<size_t> first_axis) {
  std::vector<size_t> all(sizes.size());
  std::iota(all.begin(), all.end(), size_t{0});
  const std::vector<std::optional<int64_t>> unbounded(sizes.front().size());
  std::vector<Box> boxes(sizes.size());
  Splitter(sizes, rows, compare, earlier, first_axis).split(all, {unbounded, unbounded}, boxes);
  return boxes;
}

}  // namespace autotune
