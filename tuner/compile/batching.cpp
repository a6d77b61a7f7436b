#include "compile/batching.hpp"

#include <algorithm>

namespace autotune {

void BatchSizer::observe(size_t programs, double seconds) {
  const double each = seconds / static_cast<double>(programs);
  const bool is_first = quickest_seconds_ == 0;
  seconds_per_program_ = is_first ? each : (seconds_per_program_ + each) / 2;
  quickest_seconds_ = is_first ? seconds : std::min(quickest_seconds_, seconds);
}

size_t BatchSizer::next(size_t waiting, size_t processes) const {
  constexpr double most = 64;
  const double target_seconds = std::max(0.5, 4 * quickest_seconds_);
  const double by_cost =
      seconds_per_program_ == 0 ? 2 : std::min(most, target_seconds / seconds_per_program_);
  // Batches shrink towards the end, so that all processes finish together.
  const size_t share = (waiting + processes) / (processes + processes / 2);
  return std::max<size_t>(1, std::min(static_cast<size_t>(by_cost), share));
}

}  // namespace autotune
