// Few variants are measured at each shape. This estimates the others from their times at the shapes nearby.
#pragma once

#include <set>

#include "selection/result_table.hpp"
#include "space/shapes.hpp"

namespace autotune {

/// The sound variants that have times, or only the `most` that are nearest to winning somewhere.
std::vector<Config> variants_for_shapes(const ResultTable& table, size_t most = 2000);

/// How far some variants are behind the fastest at each shape, as the table stands. A loss here is the
/// logarithm of a ratio of times.
class ShapeLosses {
 public:
  /// Those of `variants` that are not sound are left out.
  ShapeLosses(ResultTable& table, const std::vector<Config>& variants);

  /// The `count` variants that might be the fastest at this shape, likeliest first. One that was never
  /// measured near it gets the benefit of the doubt.
  std::vector<Config> promising_at(size_t shape, size_t count) const;

  /// Variants that together seem to serve all shapes best, and then `reserves` more that would do so without
  /// them.
  std::set<Config> likely_rows(size_t count, size_t reserves) const;
  /// Of the variants that are valid at every shape, those that seem to lose least.
  std::set<Config> likely_best(size_t count) const;

 private:
  struct Measured {
    size_t shape;
    double loss;
  };
  struct Guess {
    double loss;
    double distance;  ///< to the shape at which that loss was measured
  };

  /// Nothing if the variant is not valid at the shape.
  std::optional<Guess> guess(size_t variant, size_t shape) const;
  /// For each variant, its likely loss at each shape that has times.
  std::vector<std::vector<double>> likely_losses() const;

  const Space& space_;
  const Device& device_;
  std::vector<SizePlace> places_;
  std::vector<Config> variants_;
  std::vector<std::vector<Measured>> measured_;  ///< for each variant
  std::vector<size_t> timed_shapes_;
  std::vector<double> fastest_us_;  ///< for each shape
};

}  // namespace autotune
