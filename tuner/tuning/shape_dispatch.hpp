#pragma once

#include "measure/study_results.hpp"
#include "selection/choices.hpp"
#include "selection/shape_rows.hpp"

namespace autotune {

/// Chooses the rows and `best` of a space with shapes. It measures a few dozen candidates at every shape,
/// with the compiler of the finals, and the rows among them at some more.
class ShapeDispatch {
 public:
  ShapeDispatch(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
                const Incumbents& incumbents)
      : queue_(queue),
        study_results_(study_results),
        reporter_(reporter),
        incumbents_(incumbents),
        target_(queue.target()) {}

  /// Whether the earlier record has rows with costs, and all that it ships is still right.
  bool can_keep_earlier_rows() const;

  /// Sets the record's rows, `best` and their losses. If it `keeps_rows`, the earlier ones stay unless new
  /// ones are better by 1%. Call it again after a row has been disqualified.
  void choose(InstanceRecord& record, bool keeps_rows, const ConfigTest& may_be_best);

  /// Why the times cannot be trusted, if so.
  const std::string& disturbance() const { return disturbance_; }
  /// Says which shapes could not be measured, if any.
  std::vector<std::string> notes() const;

 private:
  void measure_candidates();
  void measure(const std::set<Config>& variants, const std::vector<size_t>& shapes);
  std::vector<Row> new_rows();

  MeasurementQueue& queue_;
  StudyResults& study_results_;
  ProgressReporter& reporter_;
  const Incumbents& incumbents_;
  const Target& target_;
  std::set<Config> candidates_;
  std::string disturbance_;
};

}  // namespace autotune
