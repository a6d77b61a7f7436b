#pragma once

#include "tuning/campaign.hpp"
#include "tuning/large_sizes.hpp"

namespace autotune {

/// Runs variants at the sizes of one ray, as far as the GPU has room and a run is quick.
class RayProbe {
 public:
  enum class Finding : uint8_t {
    right,
    survives,  ///< it ran without a reference, and did no visible harm
    wrong,
    unreachable,  ///< `launch` would not give the variant such a size
    unknown
  };

  struct Failure {
    double factor;
    Result result;
  };

  /// `tuned` is a tuned size that is no smaller than the ray's start. A run may take `quick_seconds`.
  RayProbe(Campaign& campaign, const Ray& ray, const Size& tuned, double quick_seconds);

  Finding probe(const Config& config, double factor);
  /// The smallest size at which a variant has been wrong. There must be one.
  const Failure& first_failure(const Config& config) const { return failures_.at(config); }
  /// Frees the buffers of the last size.
  void release();

 private:
  /// How long one run takes for each unit of Ray::growth_at().
  struct Pace {
    double seconds;
    double timed_growth;           ///< the most at which it has been measured
    double most_bytes = HUGE_VAL;  ///< beyond which the set-up or the reference fails
  };

  double seconds_at(const Size& size, bool compares) const;
  double longest_seconds_at(const Size& size, bool compares) const;
  bool can_run_at(const Config& config, const Size& size, bool compares) const;
  bool is_quick(const Config& config, const Size& size, bool compares);
  bool passes(const Config& config, double factor, const Size& size, bool compares);

  Campaign& campaign_;
  const Ray& ray_;
  double quick_seconds_;
  std::map<bool, Pace> paces_;  ///< without the reference, and with it
  std::map<Config, Failure> failures_;
  /// The one size that has buffers on the GPU, and whether it has a reference.
  std::optional<std::pair<Size, bool>> held_;
};

}  // namespace autotune
