#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/study_results.hpp"
#include "records/record.hpp"
#include "selection/incumbents.hpp"

namespace autotune {

/// What is still as it was when the earlier record was made.
struct UnchangedInputs {
  bool inputs = false;    ///< the space and the fingerprint are the same, and the record is not provisional
  bool sources = false;   ///< the space and its files are the same
  bool dispatch = false;  ///< the space's `dispatch` section and the way of timing are the same
  bool variants = false;  ///< nothing has been screened since
};

/// What the finals and the choices after them give for one instance.
struct Decision {
  std::vector<Winner> measured;  ///< the winners, with this run's times
  InstanceRecord record;         ///< the earlier one, if nothing calls for a change
  std::vector<std::string> notes;
  std::vector<std::string> changes;  ///< against the earlier record
  std::string disturbance;           ///< why the times cannot be trusted, if so
};

/// The phases after the screening: holds the finals, chooses the winners, the rows and `best`, and checks the
/// rows.
Decision decide(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
                const Incumbents& incumbents, const UnchangedInputs& same, uint64_t seed);

}  // namespace autotune
