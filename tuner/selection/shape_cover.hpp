// Chooses a few variants so that every shape has a fast one among them. It sees only numbers.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "space/space.hpp"

namespace autotune {

/// The loss of a variant that cannot run at a shape. One that is 20 times too slow is no better.
inline constexpr double greatest_shape_loss = 3;

/// The logarithm of the ratio, which for small losses is the usual fraction.
double shape_loss(double time_us, double fastest_us);

/// How much each of these shapes matters; the shares add up to 1. `fastest_us` is indexed like Space::shapes.
/// A shape of a file counts half by its launches, and half by the time that they take.
std::vector<double> shares_of(const Space& space, const std::vector<size_t>& shapes,
                              const std::vector<double>& fastest_us);

/// Minimises the mean loss by the shapes' shares, plus a term for the squares of the losses, so that no shape
/// is given up for being rare.
class ShapeCover {
 public:
  /// What a choice must keep to.
  struct Limits {
    size_t most_variants = 0;
    double least_gain = 1e-9;                                  ///< for which another variant is taken
    std::optional<size_t> always_there{};                      ///< a variant that serves without being chosen
    std::function<bool(const std::vector<size_t>&)> allows{};  ///< a set of variants; if unset, any
  };

  /// `losses` has a list for each variant, with an entry for each share.
  ShapeCover(const std::vector<std::vector<double>>& losses, const std::vector<double>& shares);

  /// Adds the variant that gains most until a limit is met, and then tries to replace each by a better one.
  std::vector<size_t> choose(const Limits& limits) const;

 private:
  /// The variant that gains most beside these, if that is enough.
  std::optional<size_t> best_addition(std::vector<size_t> chosen, const Limits& limits) const;

  std::vector<std::vector<double>> penalties_;
  std::vector<double> unserved_;  ///< the penalty of each shape if no variant runs there
};

}  // namespace autotune
