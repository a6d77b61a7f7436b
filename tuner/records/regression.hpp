// A record keeps each size's earlier best time as a baseline, so that a slow drift adds up and is noticed.
#pragma once

#include <string>
#include <vector>

#include "records/record.hpp"

namespace autotune {

/// A smaller one goes unmentioned, unless the user asks.
inline constexpr double least_slowdown = 0.03;

struct Slowdown {
  std::string instance;
  Settings size;
  double baseline_us = 0;
  double time_us = 0;

  double fraction() const { return time_us / baseline_us - 1; }
};

/// The winners that are slower than their baselines in `earlier` by more than `threshold`, and by more than
/// noise.
std::vector<Slowdown> find_regressions(const InstanceRecord& earlier, const std::vector<Winner>& measured,
                                       double threshold);

/// Gives the winners of a record that is about to be stored their baselines: the earlier ones until they are
/// beaten.
void carry_baselines(const InstanceRecord* earlier, InstanceRecord& record);

/// Makes the slower times the baselines.
void accept_regressions(const std::vector<Slowdown>& regressions, InstanceRecord& record);

/// Lowers the baselines that an accepted regression raised, where it has clearly passed, and says so.
std::vector<std::string> withdraw_acceptances(const std::string& title, const std::vector<Winner>& measured,
                                              InstanceRecord& record);

}  // namespace autotune
