#include "records/regression.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "trial/settings_json.hpp"

namespace autotune {
namespace {

double noise_between(const Winner& a, const Winner& b) {
  // One kernel's measured time varies by this much between processes, which the confidence interval within a
  // run does not show.
  constexpr double between_processes_us = 0.2;
  return a.error_us + b.error_us + between_processes_us;
}

}  // namespace

bool has_comparable_times(const Record& a, const Record& b) {
  const auto method_of = [](const Record& record) {
    return std::tuple(record.fingerprint.compiler_name(), record.fingerprint.back_to_back,
                      OrderedJson::parse(record.definition)["measure"]["l2"] == "warm");
  };
  return method_of(a) == method_of(b);
}

std::vector<Slowdown> find_regressions(const InstanceRecord& earlier, const std::vector<Winner>& measured,
                                       double threshold) {
  std::vector<Slowdown> regressions;
  for (const Winner& now : measured) {
    const auto then = std::ranges::find(earlier.winners, now.size, &Winner::size);
    if (then == earlier.winners.end()) continue;
    const Slowdown regression{earlier.instance, now.size, then->baseline_us, now.time_us};
    if (regression.fraction() > threshold && now.time_us - then->baseline_us > noise_between(now, *then))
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

std::vector<std::string> withdraw_acceptances(const std::string& title, const std::vector<Winner>& measured,
                                              InstanceRecord& record) {
  std::vector<std::string> changes;
  for (const Winner& now : measured) {
    Winner& kept = *std::ranges::find(record.winners, now.size, &Winner::size);
    const double lowered_us = std::max(now.time_us, kept.time_us);
    if (kept.baseline_us - lowered_us <= std::max(noise_between(now, kept), least_slowdown * lowered_us))
      continue;
    changes.push_back(fmt::format("{}{}: the baseline falls from {:.2f} to {:.2f} us", title,
                                  at_size(now.size), kept.baseline_us, lowered_us));
    kept.baseline_us = lowered_us;
  }
  return changes;
}

}  // namespace autotune
