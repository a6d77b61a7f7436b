// A record keeps each size's earlier best time as a baseline, so that a slow drift adds up and is noticed.
#pragma once

#include <string>
#include <vector>

#include "records/record.hpp"

namespace autotune {

/// Smaller slowdowns are not reported, unless --fail-on-regression sets a lower threshold.
inline constexpr double least_slowdown = 0.03;

/// A winner that has become slower than its baseline.
struct Slowdown {
  std::string instance;
  Settings size;
  double baseline_us = 0;
  double time_us = 0;

  double fraction() const { return time_us / baseline_us - 1; }
};

/// Whether the times of one record can be baselines for the other's: both timed the same compiler's code, in
/// the same way.
bool has_comparable_times(const Record& a, const Record& b);

/// The winners that are slower than their baselines in `earlier` by more than `threshold`, and by more than
/// noise.
std::vector<Slowdown> find_regressions(const InstanceRecord& earlier, const std::vector<Winner>& measured,
                                       double threshold);

/// Sets each winner's baseline to the lower of its time and the earlier record's baseline at that size.
void carry_baselines(const InstanceRecord* earlier, InstanceRecord& record);

/// Makes the slower times the baselines.
void accept_regressions(const std::vector<Slowdown>& regressions, InstanceRecord& record);

/// Where an accepted regression has clearly gone away again, lowers the baseline. Returns a line for each
/// change.
std::vector<std::string> withdraw_acceptances(const std::string& title, const std::vector<Winner>& measured,
                                              InstanceRecord& record);

}  // namespace autotune
