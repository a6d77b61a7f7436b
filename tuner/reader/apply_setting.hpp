#pragma once

#include <string>

#include "space/space.hpp"

namespace autotune {

/// Applies a command line's `name=value`, for a parameter or a size. Throws InputError.
void apply_setting(const Space& space, const std::string& setting, Config& config, Size& size);

}  // namespace autotune
