// The screening of a space with shapes goes on beyond the tuned sizes. Each shape gets the variants that did
// well at the shapes near it.
#pragma once

#include "measure/study_results.hpp"

namespace autotune {

/// How slow a first launch may be, given the fastest time so far, before its variant gets no more.
using GiveUpRule = double (*)(double fastest_us);

/// Gives the variants to measure at a shape. The likeliest winners should come first.
using VariantsAt = std::function<std::vector<Config>(size_t shape)>;

/// At each shape in turn, times those of its variants that are valid there and have no trusted time from
/// their present compiler. Shapes that were disturbed get a second turn. If that is disturbed too, returns
/// why. Throws if the reference fails.
std::string measure_at_shapes(MeasurementQueue& queue, StudyResults& study_results,
                              const std::vector<size_t>& shapes, const VariantsAt& variants_at,
                              GiveUpRule gives_up_at);

/// Measures the most promising variants at each shape that is no spare, or all variants if the strategy is
/// `exhaustive`. Variants that are valid at no tuned size are tried here for the first time. The `obligatory`
/// ones run at all these shapes. Returns any lasting disturbance.
std::string screen_shapes(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
                          const SearchOptions& options, const std::set<Config>& obligatory);

}  // namespace autotune
