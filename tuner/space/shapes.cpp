#include "space/shapes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <ranges>
#include <set>

namespace autotune {
namespace {

constexpr size_t most_all_tuned = 16;  ///< up to this many shapes are treated as if they were listed
constexpr size_t tuned_count = 8;
constexpr size_t measured_count = 256;
constexpr size_t spare_count = 256;

/// The standard distributions differ between libraries, and the sizes must not.
class Dice {
 public:
  double fraction() { return (static_cast<double>(random_() >> 11) + 0.5) / 0x1p53; }
  size_t below(size_t count) { return random_() % count; }

 private:
  std::mt19937_64 random_{1};
};

int64_t draw_extent(const Interval& interval, bool is_aligned, Dice& dice) {
  if (interval.low == interval.high) return interval.low;
  const double low = std::log2(std::max(0.5, static_cast<double>(interval.low)));
  const double high = std::log2(static_cast<double>(interval.high) + 1);
  const int64_t extent =
      std::clamp(static_cast<int64_t>(std::min(std::exp2(low + (high - low) * dice.fraction()), 0x1p62)),
                 interval.low, interval.high);
  const size_t bits = std::bit_width(static_cast<uint64_t>(extent));
  if (!is_aligned || bits < 3) return extent;
  const int64_t unit = int64_t{4} << dice.below(bits - 2);
  const int64_t nearest = (extent + unit / 2) / unit * unit;
  return nearest >= interval.low && nearest <= interval.high ? nearest : extent;
}

Size draw_size(const SizeRange& range, Dice& dice) {
  // Of four sizes, two are aligned in every dimension, one in none, and one in some.
  const size_t kind = dice.below(4);
  // Square problems are common, and `requires` may allow no others.
  const bool is_square = dice.below(16) == 0;
  Size size;
  for (const std::vector<Interval>& intervals : range) {
    const Interval& interval = intervals[dice.below(intervals.size())];
    const auto fitting = std::ranges::find_if(
        size, [&](int64_t extent) { return extent >= interval.low && extent <= interval.high; });
    size.push_back(is_square && fitting != size.end()
                       ? *fitting
                       : draw_extent(interval, kind < 2 || (kind == 2 && dice.below(2) == 0), dice));
  }
  return size;
}

bool is_within(const SizeRange& range, const Size& size) {
  return std::ranges::equal(range, size, [](const std::vector<Interval>& intervals, int64_t extent) {
    return std::ranges::any_of(intervals, [&](const Interval& interval) {
      return extent >= interval.low && extent <= interval.high;
    });
  });
}

/// In the order of the sizes, so that the order of a file's lines does not matter.
std::vector<Shape> without_repeats(const std::vector<Shape>& shapes) {
  std::map<Size, double> weights;
  for (const Shape& shape : shapes) weights[shape.size] += shape.weight;
  std::vector<Shape> distinct;
  distinct.reserve(weights.size());
  for (const auto& [size, weight] : weights) distinct.push_back({size, weight});
  return distinct;
}

/// Picks shapes one by one, and knows for every shape which pick is nearest.
class Picker {
 public:
  explicit Picker(const std::vector<Shape>& all)
      : all_(all), distances_(all.size(), HUGE_VALF), nearest_(all.size()) {
    for (const Shape& shape : all) places_.emplace_back(shape.size);
  }

  size_t count() const { return picks_.size(); }

  void pick(size_t chosen) {
    if (distances_[chosen] < 0) return;
    for (size_t i = 0; i < all_.size(); ++i) {
      const float distance = i == chosen ? -1 : places_[i].distance_to(places_[chosen]);
      if (distance < distances_[i]) std::tie(distances_[i], nearest_[i]) = std::pair(distance, picks_.size());
    }
    picks_.push_back(chosen);
  }

  /// Each pick is the shape that is farthest from all earlier ones.
  void spread_up_to(size_t wanted) {
    while (count() < std::min(wanted, all_.size()))
      pick(std::ranges::max_element(distances_) - distances_.begin());
  }

  /// Picks the shape that brings those of a kind nearest to a pick of that kind, by their weights. Does
  /// nothing if all of that kind are picked.
  void represent(const SizeTest& is_of_kind) {
    std::vector<size_t> kind;
    for (size_t i = 0; i < all_.size(); ++i) {
      if (is_of_kind(all_[i].size)) kind.push_back(i);
    }
    std::vector<float> distances(all_.size(), HUGE_VALF);
    for (const size_t pick :
         picks_ | std::views::filter([&](size_t i) { return is_of_kind(all_[i].size); })) {
      for (const size_t i : kind)
        distances[i] = std::min(distances[i], places_[i].distance_to(places_[pick]));
    }
    std::multimap<double, size_t> by_total;
    for (const size_t tried : kind) {
      double total = 0;
      for (const size_t i : kind)
        total += all_[i].weight * std::min(distances[i], places_[i].distance_to(places_[tried]));
      if (distances_[tried] >= 0) by_total.emplace(total, tried);
    }
    if (!by_total.empty()) pick(by_total.begin()->second);
  }

  /// The picks, each with the weight of all shapes to which it is the nearest.
  std::vector<Shape> shapes() const {
    std::vector<Shape> picked;
    picked.reserve(count());
    for (const size_t i : picks_) picked.push_back({all_[i].size, 0});
    for (size_t i = 0; i < all_.size(); ++i) picked[nearest_[i]].weight += all_[i].weight;
    return picked;
  }

 private:
  const std::vector<Shape>& all_;
  std::vector<SizePlace> places_;
  std::vector<float> distances_;  ///< to the nearest pick; negative for a pick
  std::vector<size_t> nearest_;
  std::vector<size_t> picks_;
};

void pick_listed(Picker& picker, const std::vector<Shape>& shapes, const std::vector<Size>& listed) {
  for (const Size& size : listed) picker.pick(std::ranges::find(shapes, size, &Shape::size) - shapes.begin());
}

/// A random order in which a shape's chance of coming first is its share of the weight.
std::vector<size_t> order_by_chance(const std::vector<Shape>& shapes) {
  Dice dice;
  std::vector<double> keys;
  keys.reserve(shapes.size());
  for (const Shape& shape : shapes) keys.push_back(-std::log(dice.fraction()) / shape.weight);
  std::vector<size_t> order(shapes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return keys[i]; });
  return order;
}

}  // namespace

double volume_of(const Size& size) {
  double volume = 1;
  for (const int64_t extent : size) volume *= std::max(1.0, std::abs(static_cast<double>(extent)));
  return volume;
}

SizePlace::SizePlace(const Size& size) {
  for (const int64_t extent : size) {
    coordinates_.push_back(std::log2(std::max(0.5F, std::abs(static_cast<float>(extent)))));
    coordinates_.push_back(0.4F *
                           static_cast<float>(std::min(3, std::countr_zero(static_cast<uint64_t>(extent)))));
  }
}

float SizePlace::distance_to(const SizePlace& other) const {
  float sum = 0;
  for (size_t i = 0; i < coordinates_.size(); ++i) sum += std::abs(coordinates_[i] - other.coordinates_[i]);
  return sum;
}

std::vector<size_t> shapes_but_spares(const Space& space) {
  std::vector<size_t> shapes(std::ranges::find(space.shapes, Shape::Use::spare, &Shape::use) -
                             space.shapes.begin());
  std::iota(shapes.begin(), shapes.end(), 0);
  return shapes;
}

std::vector<Shape> draw_shapes(const SizeRange& range, const SizeTest& is_allowed) {
  constexpr size_t wanted = 4096;
  constexpr int most_draws = 400'000;
  Dice dice;
  std::vector<Shape> drawn;
  const auto draw_multiples_of = [&](const Size& units) {
    drawn.clear();
    for (int draw = 0; draw < most_draws && drawn.size() < wanted; ++draw) {
      Size size = draw_size(range, dice);
      for (size_t d = 0; d < size.size(); ++d) size[d] = (size[d] + units[d] / 2) / units[d] * units[d];
      if (is_within(range, size) && is_allowed(size)) drawn.push_back({std::move(size)});
    }
  };
  draw_multiples_of(Size(range.size(), 1));
  if (!drawn.empty() && drawn.size() < wanted) {
    // Few sizes are allowed, which is mostly because they must be multiples of something.
    Size units(range.size(), 0);
    for (const Shape& shape : drawn)
      std::ranges::transform(units, shape.size, units.begin(),
                             [](int64_t a, int64_t b) { return std::gcd(a, b); });
    std::ranges::replace(units, 0, 1);
    const std::vector<Shape> first = drawn;
    draw_multiples_of(units);
    drawn.insert(drawn.end(), first.begin(), first.end());
  }
  for (Shape& shape : drawn) shape.weight /= static_cast<double>(drawn.size());
  return without_repeats(drawn);
}

std::vector<Size> corners_of(const SizeRange& range) {
  constexpr size_t most = 1024;
  std::vector<Size> corners{{}};
  for (const std::vector<Interval>& intervals : range) {
    std::set<int64_t> ends;
    for (const Interval& interval : intervals) ends.insert({interval.low, interval.high});
    std::vector<Size> longer;
    for (const int64_t end : ends | std::views::reverse) {
      for (size_t i = 0; i < corners.size() && longer.size() < most; ++i)
        longer.emplace_back(corners[i]).push_back(end);
    }
    corners = std::move(longer);
  }
  return corners;
}

void pick_shapes(std::vector<Shape> all, const std::vector<Size>& listed, Space& space) {
  all = without_repeats(all);
  const auto by_volume = [](const Shape& shape) { return volume_of(shape.size); };
  if (all.size() <= std::max(most_all_tuned, listed.size())) {
    std::ranges::stable_sort(all, {}, by_volume);
    for (const Shape& shape : all) space.sizes.push_back(shape.size);
    return;
  }
  // Half of the measured shapes follow the weights. The others reach the corners, where few launches may
  // still take long.
  Picker of_all(all);
  pick_listed(of_all, all, listed);
  for (const size_t i : order_by_chance(all)) {
    if (of_all.count() < listed.size() + measured_count / 2) of_all.pick(i);
  }
  of_all.spread_up_to(listed.size() + measured_count);
  const std::vector<Shape> measured = of_all.shapes();
  of_all.spread_up_to(measured.size() + spare_count);

  // The shapes are measured in this order, so that each has neighbours on all sides as early as possible.
  Picker ordered(measured);
  pick_listed(ordered, measured, listed);
  // Variants for unaligned sizes often win at no aligned one, so the search must meet some such sizes.
  const auto odd_extents = [](const Size& size) {
    return std::ranges::count_if(size, [](int64_t extent) { return extent % 2 != 0; });
  };
  const auto most_odd_extents =
      odd_extents(std::ranges::max(measured | std::views::transform(&Shape::size), {}, odd_extents));
  const SizeTest is_any = [](const Size&) { return true; };
  const SizeTest is_unaligned = [&](const Size& size) { return odd_extents(size) == most_odd_extents; };
  const size_t wanted = std::min(measured.size(), std::max(tuned_count, listed.size() + tuned_count / 2));
  for (size_t turn = 0; ordered.count() < wanted; ++turn)
    ordered.represent(turn % 3 == 1 ? is_unaligned : is_any);
  const auto tuned = static_cast<std::ptrdiff_t>(ordered.count());
  ordered.spread_up_to(measured.size());
  space.shapes = ordered.shapes();
  std::ranges::stable_sort(space.shapes.begin(), space.shapes.begin() + tuned, {}, by_volume);
  for (std::ptrdiff_t i = 0; i < tuned; ++i) space.sizes.push_back(space.shapes[i].size);
  for (size_t i = tuned; i < space.shapes.size(); i += 4) space.shapes[i].use = Shape::Use::held_out;
  const std::vector<Shape> with_spares = of_all.shapes();
  for (const Shape& spare : with_spares | std::views::drop(measured.size()))
    space.shapes.push_back({spare.size, 0, Shape::Use::spare});
}

}  // namespace autotune
