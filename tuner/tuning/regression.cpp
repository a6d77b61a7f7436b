#include "tuning/regression.hpp"

#include <algorithm>

namespace autotune {

std::vector<Slowdown> find_regressions(const InstanceRecord& earlier, const std::vector<Winner>& measured,
                                       double threshold) {
  // The same kernel reads this differently from one process to the next, which no interval within a run
  // shows.
  constexpr double between_processes_us = 0.2;
  std::vector<Slowdown> regressions;
  for (const Winner& now : measured) {
    const auto then = std::ranges::find(earlier.winners, now.size, &Winner::size);
    if (then == earlier.winners.end()) continue;
    const Slowdown regression{earlier.instance, now.size, then->baseline_us, now.time_us};
    const double noise_us = now.error_us + then->error_us + between_processes_us;
    if (regression.fraction() > threshold && now.time_us - then->baseline_us > noise_us)
      regressions.push_back(regression);
  }
  return regressions;
}

void carry_baselines(const InstanceRecord* earlier, InstanceRecord& record) {
  for (Winner& winner : record.winners) {
    if (winner.baseline_us > 0) continue;  // kept from the earlier record, as it was
    winner.baseline_us = winner.time_us;
    if (earlier == nullptr) continue;
    const auto then = std::ranges::find(earlier->winners, winner.size, &Winner::size);
    if (then != earlier->winners.end()) winner.baseline_us = std::min(winner.time_us, then->baseline_us);
  }
}

void accept_regressions(const std::vector<Slowdown>& regressions, InstanceRecord& record) {
  for (const Slowdown& regression : regressions) {
    std::ranges::find(record.winners, regression.size, &Winner::size)->baseline_us = regression.time_us;
  }
}

}  // namespace autotune
