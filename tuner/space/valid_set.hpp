#pragma once

#include <functional>
#include <optional>
#include <random>
#include <string>

#include "space/space.hpp"

namespace autotune {

// How many values a search through the constraints tries before it gives up. Ten million take some seconds.
inline constexpr int64_t count_budget = 10'000'000;
inline constexpr int64_t default_search_budget = 50'000'000;

/// Whether the size meets `requires`.
bool size_is_allowed(const Space& space, const Size& size, const Device& device);

/// Whether the configuration meets every constraint at this size. An earlier constraint guards a later one.
bool is_valid_at(const Space& space, const Config& config, const Size& size, const Device& device);

/// For a space with shapes: whether the configuration is valid at all that the space serves, measured or not,
/// wherever the default is.
bool is_valid_throughout(const Space& space, const Config& config, const Config& default_config,
                         const Device& device);

/// The stated default, or else the first configuration that is valid at every size. Throws InputError if a
/// tuned size breaks `requires`, if no variant is valid (naming the first constraint that leaves none), if
/// the stated default is not valid at every size, or if the budget runs out.
Config default_config(const Space& space, const Device& device, int64_t max_steps = default_search_budget);

/// The number of valid variants.
struct ValidCount {
  double value = 0;  ///< NaN if it can be neither counted nor estimated
  bool is_exact = true;
  double error = 0;  ///< of an estimate: two standard errors
};

/// The configurations that meet the constraints at one tuned size or more. It is never held in memory.
class ValidSet {
 public:
  /// `space` must outlive the set. Throws InputError if an unguarded constraint can overflow or divide by
  /// zero.
  ValidSet(const Space& space, const Device& device);

  /// The product of the parameters' value counts.
  double combinations() const;
  /// Parameters that no constraint links are counted independently, so even a vast space is quick. If an
  /// exact count exceeds the budget, it is estimated from a sample.
  ValidCount count(int64_t max_steps = count_budget) const;
  /// The exact count, or nothing if that takes over about 0.1 s.
  std::optional<double> count_if_quick() const;
  bool contains(const Config& config) const;
  /// Visits in the file's order, the last parameter changing fastest, until `visit` returns false.
  void for_each(const std::function<bool(const Config&)>& visit) const;
  /// A random member, close to uniformly, without listing the set. Nothing if the set is empty.
  std::optional<Config> sample(std::mt19937_64& random) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace autotune
