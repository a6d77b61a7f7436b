// What a tuning run prints at its end.
#pragma once

#include <string>

#include "trial/settings_json.hpp"
#include "tuning/tune.hpp"

namespace autotune {

std::string summary_text(const SpaceFile& file, const TuningResult& report, double seconds);

/// What differs from the earlier record and why, as a commit message between blank lines. Empty if nothing
/// does.
std::string change_text(const TuningResult& report);

std::string regression_text(const TuningResult& report, bool is_accepted);

/// One line.
std::string summary_json(const TuningResult& report, const std::vector<Phase>& phases);

/// Of the compiler choices for a space's instances, the one to report: first one whose shipped code is not
/// checked, then one that has a `reason`. There must be at least one.
const CompilerChoice& least_usual_of(const std::vector<CompilerChoice>& of_instances);
OrderedJson compiler_json(const CompilerChoice& choice);

}  // namespace autotune
