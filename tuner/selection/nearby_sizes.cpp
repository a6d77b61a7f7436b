#include "selection/nearby_sizes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "space/resolve.hpp"
#include "space/valid_set.hpp"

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

bool is_an_extent(int64_t value) { return value > 0 && value < int64_t{1} << 60; }

/// A power of two that spans many tiles, yet keeps the whole problem at about a million elements.
int64_t small_extent(size_t dimensions) {
  constexpr std::array<int64_t, 4> by_dimensions{1 << 17, 1 << 17, 1024, 256};
  return dimensions < by_dimensions.size() ? by_dimensions.at(dimensions) : 64;
}

/// With one dimension at `extent`, and the others at most at `rest`.
Size along(Size size, size_t dimension, int64_t extent, int64_t rest) {
  for (int64_t& other : size) other = is_an_extent(other) ? std::min(other, rest) : other;
  size[dimension] = extent;
  return size;
}

/// `unit` times a prime, so that no larger power of two divides it. It is below `extent` if there is room.
int64_t odd_multiple(int64_t unit, int64_t extent, size_t skipped) {
  const auto is_prime = [](int64_t odd) {
    for (int64_t divisor = 3; divisor * divisor <= odd; divisor += 2) {
      if (odd % divisor == 0) return false;
    }
    return true;
  };
  int64_t factor = (extent / unit - 1) | 1;
  while (factor > 3 && (!is_prime(factor) || skipped-- > 0)) factor -= 2;
  return unit <= extent ? unit * std::max<int64_t>(factor, 1) : extent;
}

}  // namespace

bool has_expected_files(const Space& space) {
  return std::ranges::any_of(space.arguments,
                             [](const Argument& argument) { return argument.expected.has_value(); });
}

bool can_check(const Target& target, const Config& config, const Size& size) try {
  const auto& [space, device, default_config] = target;
  return !has_expected_files(space) && size_is_allowed(space, size, device) &&
         is_valid_at(space, config, size, device) &&
         (space.reference || space.checker || is_valid_at(space, default_config, size, device));
} catch (const InputError&) {
  return false;
}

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
      if (is_an_extent(tuned[d]))
        target[d] = std::max<int64_t>(1, rule(tuned[d], 2 * static_cast<int64_t>(d)));
    }
    if (const auto size = allowed_size_near(tuned, target, is_allowed)) sizes.insert(*size);
  }
  return sizes;
}

std::set<Size> partly_aligned_sizes(const Size& tuned, const SizeTest& is_allowed) {
  std::vector<size_t> extents;
  Size round = tuned;
  for (size_t d = 0; d < tuned.size(); ++d) {
    if (!is_an_extent(tuned[d])) continue;
    extents.push_back(d);
    round[d] = std::min(static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(tuned[d]))),
                        small_extent(tuned.size()));
  }
  std::set<Size> sizes;
  const auto add = [&](const Size& target) {
    if (const auto size = allowed_size_near(tuned, target, is_allowed)) sizes.insert(*size);
  };
  const auto add_alone = [&](size_t d, int64_t extent) {
    Size target = round;
    target[d] = extent;
    add(target);
  };
  for (const int64_t unit : {1, 2, 4, 8, 16, 32}) {
    Size all = round;
    for (const size_t d : extents) {
      all[d] = odd_multiple(unit, round[d], d);
      add_alone(d, all[d]);
    }
    add(all);
  }
  for (const size_t d : extents) add_alone(d, 1);
  return sizes;
}

std::optional<Size> thin_size(const Size& tuned, size_t dimension, int64_t extent,
                              const SizeTest& is_allowed) {
  return allowed_size_near(tuned, along(tuned, dimension, extent, 35), is_allowed);
}

std::set<Size> graded_sizes(const Size& tuned, const SizeTest& is_allowed) {
  std::set<Size> sizes;
  for (size_t d = 0; d < tuned.size(); ++d) {
    if (!is_an_extent(tuned[d])) continue;
    const auto add = [&](int64_t extent) {
      if (const auto size = thin_size(tuned, d, extent, is_allowed)) sizes.insert(*size);
    };
    for (int64_t extent = 8; extent < std::min(tuned[d], small_extent(1)); extent *= 2) add(extent + 3);
    Size longer = tuned;
    while (longer[d] <= small_extent(1) && is_allowed(longer)) longer[d] *= 2;
    if (longer[d] > small_extent(1) || longer[d] <= 2 * tuned[d]) continue;
    add(longer[d] / 2);
    add(longer[d] / 2 - 1);
  }
  return sizes;
}

std::set<Size> narrow_sizes(const Size& tuned, const SizeTest& is_allowed) {
  const int64_t length = 16 * (tuned.size() == 1 ? 1031 : 131);
  std::set<Size> sizes;
  for (size_t d = 0; d < tuned.size(); ++d) {
    const Size target = along(tuned, d, std::min(tuned[d], length), 12);
    sizes.insert(allowed_size_near(tuned, target, is_allowed).value_or(tuned));
  }
  return sizes;
}

std::vector<Size> sizes_for_rows(const Space& space, const Size& tuned, const SizeTest& is_allowed) {
  std::set<Size> all = partly_aligned_sizes(tuned, is_allowed);
  all.merge(graded_sizes(tuned, is_allowed));
  all.merge(narrow_sizes(tuned, is_allowed));
  const double small_volume = 2 * volume_of(Size(tuned.size(), small_extent(tuned.size())));
  std::ranges::copy_if(ragged_and_tiny_sizes(tuned, is_allowed), std::inserter(all, all.end()),
                       [&](const Size& size) { return volume_of(size) <= small_volume; });
  std::ranges::copy_if(space.verify_sizes, std::inserter(all, all.end()), is_allowed);
  std::erase_if(all, [&](const Size& size) { return space.is_tuned(size); });
  std::vector<Size> sizes(all.begin(), all.end());
  std::ranges::stable_sort(sizes, {}, volume_of);
  return sizes;
}

}  // namespace autotune
