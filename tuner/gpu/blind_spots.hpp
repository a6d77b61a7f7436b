#pragma once

#include "gpu/problem.hpp"

namespace autotune {

/// Tries the check on results that are surely wrong: buffers that nothing has touched, and the right results
/// for other inputs. `launch` only gives the buffers their shape.
Outcome find_blind_spots(Problem& problem, const Launch& launch);

}  // namespace autotune
