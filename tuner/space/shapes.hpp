// A range or a file of shapes has far more sizes than can be measured. These functions pick some to stand for
// all. The same input always gives the same sizes, so that one night's trials serve the next.
#pragma once

#include <functional>

#include "space/space.hpp"

namespace autotune {

using SizeTest = std::function<bool(const Size&)>;

/// The product of the extents.
double volume_of(const Size& size);

/// A size's place among others. Kernels tend to rank alike at sizes that are near each other.
class SizePlace {
 public:
  explicit SizePlace(const Size& size);
  /// In doublings, summed over the dimensions. An odd extent is about one more from a multiple of 8.
  float distance_to(const SizePlace& other) const;

 private:
  std::vector<float> coordinates_;
};

/// Indices into Space::shapes.
std::vector<size_t> shapes_but_spares(const Space& space);

/// The integers from `low` to `high`, both included.
struct Interval {
  int64_t low;
  int64_t high;
};

/// For each dimension, the intervals in which it may lie.
using SizeRange = std::vector<std::vector<Interval>>;

/// Distinct random sizes that are allowed, with weights that add up to 1. They are spread evenly over the
/// logarithms, and about half are multiples of some power of two. Empty if no allowed size was found.
std::vector<Shape> draw_shapes(const SizeRange& range, const SizeTest& is_allowed);

/// The sizes whose extents are all ends of an interval, or 1,024 of them if there are more.
std::vector<Size> corners_of(const SizeRange& range);

/// Sets the space's `sizes` and `shapes` from all that it must serve. Shapes may repeat, and their weights
/// then add up. The `listed` sizes are among them, and become tuned sizes. If the shapes are few, all become
/// tuned sizes.
void pick_shapes(std::vector<Shape> all, const std::vector<Size>& listed, Space& space);

}  // namespace autotune
