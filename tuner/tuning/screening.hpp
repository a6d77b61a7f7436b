// Screening checks every variant that the strategy asks for, and times it just well enough to pick the
// finalists.
#pragma once

#include "measure/study_results.hpp"

namespace autotune {

/// Measures the default, then what the strategy asks for, until it or a limit says stop. The `obligatory`
/// variants are tried whatever the strategy and the limits say. Throws if the default does not work.
/// Afterwards the leaders have been screened as the compiler of the finals builds them.
void screen(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
            const SearchOptions& options, const std::vector<Config>& obligatory, const WarmStart& warm_start);

/// Measures once more what was measured during a disturbance. If there still is one, returns what it is.
std::string repeat_disturbed(MeasurementQueue& queue, StudyResults& study_results,
                             ProgressReporter& reporter);

/// Times properly the variants that were dropped as too slow beside one that has since been disqualified, and
/// those that have moved up among another card's leaders.
void repeat_dropped(MeasurementQueue& queue, StudyResults& study_results);

}  // namespace autotune
