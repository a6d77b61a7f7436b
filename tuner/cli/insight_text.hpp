#pragma once

#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune {

/// The summary's table and sentences on why each winner is as fast as it is.
std::string insight_text(const Space& space, const std::vector<Winner>& winners);

}  // namespace autotune
