#pragma once

#include <vector>

#include "space/space.hpp"

namespace autotune {

/// Throws InputError if no one header could mean what these spaces say: their names collide as macros, say.
void check_emittable(const std::vector<SpaceFile>& spaces);

}  // namespace autotune
