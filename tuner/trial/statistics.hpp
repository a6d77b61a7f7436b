#pragma once

#include <vector>

namespace autotune {

/// A time, estimated from samples.
struct Estimate {
  double time_us = 0;
  double error_us = 0;  ///< half the width of the 95% confidence interval
  int samples = 0;
};

/// The 10%-trimmed mean with Yuen's confidence interval. It ignores an occasional stalled launch, and unlike
/// a median it resolves differences below the timer's resolution. With fewer than four samples, it gives the
/// lower median, and their range as the error.
Estimate estimate(std::vector<double> samples_us);

/// Half the width of the 95% confidence interval of the difference.
double error_of_difference(const Estimate& a, const Estimate& b);

/// Of at least one value. A value of 0 counts as 1e-9, and an infinite one makes the result infinite.
double geometric_mean(const std::vector<double>& values);

}  // namespace autotune
