// Programs launch kernels back to back, so a sample times a run of launches. These rules say how long a run
// is.
#pragma once

#include <algorithm>
#include <cstdint>

namespace autotune {

inline constexpr int longest_run = 32;

/// How many launches a run may have if each needs its own copy of this many bytes. 0 if even one copy is too
/// much. It is the same for all variants, because a longer run has to write more of its results back from L2.
constexpr int longest_run_with_copies(int64_t copied_bytes, int64_t l2_bytes, bool cold_l2) {
  if (copied_bytes > 10 * l2_bytes) return 0;
  // A cold run passes through L2 several times, and a warm one must fit into it.
  const int64_t room = cold_l2 ? 5 * l2_bytes : l2_bytes / 2;
  return static_cast<int>(std::clamp<int64_t>(room / std::max<int64_t>(copied_bytes, 1), 1, longest_run));
}

/// How many launches of this duration are worth a run. 0 if one is so long that its neighbours hardly matter.
constexpr int longest_run_in_time(double launch_us) {
  constexpr double run_us = 500;
  return static_cast<int>(std::min<double>(run_us / std::max(launch_us, 1.0), longest_run));
}

}  // namespace autotune
