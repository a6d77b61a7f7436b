#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "measure/observer.hpp"
#include "records/regression.hpp"
#include "search/strategy.hpp"
#include "tuning/decision.hpp"

namespace autotune {

struct TuneOptions {
  fs::path out;
  bool fresh = false;
  SearchOptions search;
  double regression_threshold = least_slowdown;
  bool accepts_regressions = false;
};

/// The variants that ended with one status.
struct Tally {
  size_t variants = 0;
  Trial example;
};

/// What the summary says of one instance.
struct InstanceResult {
  Decision decision;
  std::map<Status, Tally> tallies;
  std::optional<double> valid_variants;
  size_t reused_variants = 0;
  CompilerChoice compilers;
};

/// The result of tuning one space: its new record, and how that compares with the earlier one.
struct TuningResult {
  std::vector<InstanceResult> instances;
  Record record;
  bool had_record = false;
  bool had_current_record = false;         ///< neither provisional nor stale
  std::vector<std::string> input_changes;  ///< since the earlier record
  std::vector<Slowdown> regressions;
  std::string disturbance;
};

/// Tunes each instance of a space. `records` are the space's, on all GPUs; writing the new one is
/// left to the caller.
TuningResult tune(ProcessPools& pools, const SpaceFile& file, const std::vector<Record>& records,
                  const TuneOptions& options, const Observer& observer);

}  // namespace autotune
