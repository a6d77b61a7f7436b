#pragma once

#include "measure/measurement_queue.hpp"
#include "selection/large_sizes.hpp"
#include "selection/result_table.hpp"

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

  /// `tuned` is a tuned size that is no smaller than the ray's start. A run may take `quick_seconds`.
  RayProbe(MeasurementQueue& queue, ResultTable& table, const Ray& ray, Size tuned, double quick_seconds);

  Finding probe(const Config& config, double factor);
  /// At the smallest size where a variant has been wrong. There must be one.
  const Result& first_failure(const Config& config) const { return failures_.at(config); }
  /// Whether that failure is only a disagreement with the default, so that either may be the wrong one.
  bool is_disputed(const Config& config);
  /// The variant's time at the tuned size.
  double tuned_us(const Config& config) const;
  /// Frees the buffers of the last size.
  void release();

 private:
  /// How long it takes to set up a size, and to run and check one variant there.
  struct Pace {
    double seconds;                ///< for each unit of Ray::growth_at()
    double variant_us;             ///< the time at the tuned size of the variant that was run
    double timed_growth = 0;       ///< the most at which it has been measured
    double most_bytes = HUGE_VAL;  ///< beyond which the set-up or the reference fails
  };

  double seconds_at(const Config& config, const Size& size, bool compares) const;
  double longest_seconds_at(const Config& config, const Size& size, bool compares) const;
  bool can_run_at(const Config& config, const Size& size, bool compares) const;
  bool is_quick(const Config& config, const Size& size, bool compares);
  Result run(const Config& config, const Size& size, bool compares);
  bool passes(const Config& config, const Size& size, bool compares);
  bool is_only_slow(const Config& config, const Size& size, bool compares);
  bool differs_from_the_default(const Result& result) const;

  MeasurementQueue& queue_;
  ResultTable& table_;
  const Target& target_;
  const Ray& ray_;
  Size tuned_;
  double quick_seconds_;
  std::map<Config, Size> survived_;  ///< the largest size at which each ran without the reference
  std::map<bool, Pace> paces_;       ///< without the reference, and with it
  std::map<Config, double>
      own_paces_;  ///< like Pace::seconds, for variants that were far slower than predicted
  std::map<Config, Result> failures_;
  /// The one size that has buffers on the GPU, and whether it has a reference.
  std::optional<std::pair<Size, bool>> held_;
};

}  // namespace autotune
