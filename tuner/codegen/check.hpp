#pragma once

#include <vector>

#include "space/space.hpp"

namespace autotune {

/// Throws InputError if the spaces cannot share a header, for example because two names give the same macro.
void check_emittable(const std::vector<SpaceFile>& spaces);

}  // namespace autotune
