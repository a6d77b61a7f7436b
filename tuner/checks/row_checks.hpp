#pragma once

#include "checks/finalist_checks.hpp"
#include "checks/sanitizer.hpp"
#include "records/record.hpp"

namespace autotune {

/// The checks that are too slow for every finalist. They are for the variants that a record hands out.
class RowChecks {
 public:
  RowChecks(MeasurementQueue& queue, ResultTable& table, ProgressReporter& reporter,
            FinalistChecks& finalist_checks)
      : queue_(queue),
        table_(table),
        reporter_(reporter),
        target_(queue.target()),
        finalist_checks_(finalist_checks) {}

  /// Returns false if a variant fails, which is then disqualified. Otherwise notes in the record what its
  /// rows need, and marks it as checked. `winners` has one for each tuned size, or none, and `earlier` is as
  /// for describe_shipped_code().
  bool check(InstanceRecord& record, const std::vector<Config>& winners,
             const std::vector<ShippedCode>& earlier);
  /// What the last check could not do.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  /// Each variant, with the sizes at which it is checked, smallest first.
  using Plan = std::map<Config, std::vector<Size>>;

  Plan plan_for(const std::vector<Finalist>& launched) const;
  bool passes(SanitizerRun& sanitizer);
  bool check_pointers_of(const Plan& plan, const Config& default_config);

  MeasurementQueue& queue_;
  ResultTable& table_;
  ProgressReporter& reporter_;
  const Target& target_;
  FinalistChecks& finalist_checks_;
  std::map<std::pair<Config, std::vector<Size>>, Settings> alignments_;
  std::set<Config> sanitized_;
  std::vector<ShippedCode> described_;
  std::vector<std::string> notes_;
};

}  // namespace autotune
