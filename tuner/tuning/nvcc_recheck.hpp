// After a search with NVRTC, whatever may reach the header is compiled again with nvcc, as users will build
// it. A variant whose machine code is the same is not measured again. For the others, the gap between the two
// times says how far down the ranking a winner may hide.
#pragma once

#include <set>

#include "measure/study_results.hpp"

namespace autotune {

/// Gives these variants nvcc's verdicts in place of NVRTC's.
void recheck_with_nvcc(MeasurementQueue& queue, StudyResults& study_results, const std::set<Config>& configs);

/// Ends the search with NVRTC. Rechecks a sample of all variants, and then each that could still be the
/// fastest at some size, until none is left or `seconds` have passed.
void recheck_contenders(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
                        double seconds);

/// If a variant's times under the two compilers differ by 5% or more, or it works only with nvcc, gives the
/// rest of the search to nvcc, and returns true. Does nothing if the space names its compiler.
bool leave_nvrtc_if_misleading(MeasurementQueue& queue, const ResultTable& table);

}  // namespace autotune
