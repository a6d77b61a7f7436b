// What a tuning run prints at its end.
#pragma once

#include <string>

#include "tuning/tune.hpp"

namespace autotune {

std::string summary_text(const SpaceFile& file, const SpaceReport& report, double seconds);

/// One line.
std::string summary_json(const SpaceReport& report, double seconds);

}  // namespace autotune
