#include "tuning/nearby_sizes.hpp"

#include <algorithm>

namespace autotune {
namespace {

constexpr int neighbours_tried = 1024;
constexpr int candidates_tried = 2 * neighbours_tried + 40;

/// The values tried for one extent, in turn: the target's neighbours, going on away from the start and then
/// back towards it; then multiples of ever larger powers of two.
int64_t candidate_extent(int64_t start, int64_t target, int turn) {
  const int64_t away = target < start ? -1 : 1;
  if (turn < neighbours_tried) return target + away * turn;
  if (turn < 2 * neighbours_tried) return target - away * (turn - neighbours_tried + 1);
  const int64_t unit = int64_t{2} << (turn - 2 * neighbours_tried);
  return std::max(unit, (target / unit + (away > 0 ? 1 : 0)) * unit);
}

/// Moves these dimensions together to the first candidate that is allowed.
void move_dimensions(Size& size, const std::vector<size_t>& dimensions, const Size& target,
                     const SizeTest& is_allowed) {
  for (int turn = 0; turn < candidates_tried; ++turn) {
    Size tried = size;
    for (const size_t d : dimensions) tried[d] = candidate_extent(size[d], target[d], turn);
    const bool is_sensible = std::ranges::all_of(
        dimensions, [&](size_t d) { return tried[d] > 0 && tried[d] / 2 <= std::max(size[d], target[d]); });
    if (is_sensible && tried != size && is_allowed(tried)) {
      size = tried;
      return;
    }
  }
}

}  // namespace

std::optional<Size> allowed_size_near(const Size& start, const Size& target, const SizeTest& is_allowed) {
  Size size = start;
  std::vector<size_t> stuck;
  for (size_t d = 0; d < size.size(); ++d) {
    if (start[d] == target[d]) continue;
    move_dimensions(size, {d}, target, is_allowed);
    if (size[d] == start[d]) stuck.push_back(d);
  }
  if (stuck.size() > 1) {
    // A requirement such as `rows == columns` lets them move only together, and only if they move alike.
    Size alike = target;
    for (const size_t d : stuck) alike[d] = start[d] == start[stuck[0]] ? target[stuck[0]] : target[d];
    move_dimensions(size, stuck, alike, is_allowed);
  }
  return size == start ? std::nullopt : std::optional(size);
}

std::set<Size> ragged_and_tiny_sizes(const Size& tuned, const SizeTest& is_allowed) {
  // `skew` differs between dimensions, so that a kernel that mixes them up is found out.
  using Rule = int64_t (*)(int64_t extent, int64_t skew);
  constexpr std::array<Rule, 6> rules{
      [](int64_t extent, int64_t skew) { return extent - 1 - skew; },
      [](int64_t extent, int64_t skew) { return (extent + extent / 37 + 1 + skew) | 1; },
      [](int64_t /*extent*/, int64_t /*skew*/) { return int64_t{1}; },
      [](int64_t extent, int64_t skew) { return std::min(extent, 2 + skew); },
      [](int64_t extent, int64_t skew) { return std::min(extent, 35 + skew); },
      [](int64_t extent, int64_t skew) { return std::min(extent, 1021 + skew); },
  };
  std::set<Size> sizes;
  for (const Rule rule : rules) {
    Size target = tuned;
    for (size_t d = 0; d < tuned.size(); ++d) {
      const bool is_an_extent = tuned[d] > 0 && tuned[d] < int64_t{1} << 60;
      if (is_an_extent) target[d] = std::max<int64_t>(1, rule(tuned[d], 2 * static_cast<int64_t>(d)));
    }
    if (const auto size = allowed_size_near(tuned, target, is_allowed)) sizes.insert(*size);
  }
  return sizes;
}

}  // namespace autotune
