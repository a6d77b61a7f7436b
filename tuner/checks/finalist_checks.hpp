#pragma once

#include <map>
#include <set>

#include "measure/study_results.hpp"

namespace autotune {

/// Checks finalists on other inputs and at sizes that were not tuned, and disqualifies those that fail.
class FinalistChecks {
 public:
  FinalistChecks(MeasurementQueue& queue, StudyResults& study_results)
      : queue_(queue), study_results_(study_results), target_(queue.target()) {}

  /// Runs each entry at its size on several draws of the inputs, with changing guard zones and dirty shared
  /// memory; this is called stressing it. Also checks it at ragged and tiny sizes near that, at the space's
  /// `verify.sizes`, and wherever a row has failed.
  void check(const std::vector<Finalist>& entries);
  /// Stresses variants that are about to ship, at many more sizes. Returns whether all have passed.
  bool check_rows(const std::vector<Finalist>& rows);
  /// The sizes at which check_rows() does so for one entry, smallest first, apart from its own.
  std::vector<Size> row_sizes(const Finalist& entry) const;

  /// Whether it has been stressed at this size, and was right.
  bool has_passed(const Config& config, const Size& size) const { return passed_.contains({config, size}); }

  /// Disqualifies the variant if the result is a failure of its own, and returns whether it is a success.
  bool accept(const Result& result);

  /// Whether the reference has worked at every size so far. Running out of memory does not count as a
  /// failure.
  bool reference_copes() const { return beyond_the_reference_.empty(); }
  /// Warns of the sizes at which the reference did not cope.
  void warn_of_unchecked_sizes(ProgressReporter& reporter) const;

 private:
  using Check = std::pair<Config, Size>;

  void add_stress(const Config& config, const Size& size, std::vector<Experiment>& experiments);
  /// Returns the sizes at which a variant failed.
  std::set<Size> run(std::vector<Experiment> experiments);

  MeasurementQueue& queue_;
  StudyResults& study_results_;
  const Target& target_;
  std::set<Check> checked_;
  std::set<Check> stressed_;
  std::set<Check> passed_;
  std::set<Size> failing_sizes_;  ///< of rows; their rivals often share the fault
  std::map<Size, std::string> beyond_the_reference_;
};

}  // namespace autotune
