// The screening of a space with shapes goes on beyond the tuned sizes. Each shape gets the variants that did
// well at the shapes near it.
#pragma once

#include "measure/study_results.hpp"

namespace autotune {

/// How slow a first launch may be, given the fastest time so far, before its variant gets no more.
using GiveUpRule = double (*)(double fastest_us);

/// Times those of the variants that are valid at this shape and have no trusted time there from their present
/// compiler. The likeliest winners should come first. Throws if the reference fails there. Returns why a
/// time was disturbed, if one was.
std::string measure_at_shape(MeasurementQueue& queue, StudyResults& study_results, size_t shape,
                             const std::vector<Config>& variants, GiveUpRule gives_up_at);

/// Measures the most promising variants at each shape that is no spare, or all variants if the strategy is
/// `exhaustive`. Variants that are valid at no tuned size are tried here for the first time.
void screen_shapes(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
                   const SearchOptions& options);

}  // namespace autotune
