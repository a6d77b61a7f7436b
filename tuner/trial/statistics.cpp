#include "trial/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace autotune {

Estimate estimate(std::vector<double> samples_us) {
  const auto count = static_cast<int>(samples_us.size());
  if (count == 0) return {};
  std::ranges::sort(samples_us);
  if (count < 4) return {samples_us[(count - 1) / 2], samples_us.back() - samples_us.front(), count};

  const int trimmed = std::max(1, count / 10);
  const int kept = count - 2 * trimmed;
  const double mean = std::accumulate(samples_us.begin() + trimmed, samples_us.end() - trimmed, 0.0) / kept;

  const double lowest = samples_us[trimmed];
  const double highest = samples_us[count - 1 - trimmed];
  for (double& sample : samples_us) sample = std::clamp(sample, lowest, highest);
  const double winsorized_mean = std::accumulate(samples_us.begin(), samples_us.end(), 0.0) / count;
  double squares = 0;
  for (const double sample : samples_us) squares += (sample - winsorized_mean) * (sample - winsorized_mean);
  const double standard_error = std::sqrt(squares / kept / (kept - 1));
  return {mean, standard_error * quantile(boost::math::students_t(kept - 1), 0.975), count};
}

double error_of_difference(const Estimate& a, const Estimate& b) {
  return std::hypot(a.error_us, b.error_us);
}

double geometric_mean(const std::vector<double>& values) {
  double logs = 0;
  for (const double value : values) logs += std::log(std::max(value, 1e-9));
  return std::exp(logs / static_cast<double>(values.size()));
}

}  // namespace autotune
