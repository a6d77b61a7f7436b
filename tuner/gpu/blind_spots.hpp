#pragma once

#include "gpu/problem.hpp"

namespace autotune {

/// Tests whether the correctness check is able to fail, by giving it results that are certainly wrong:
/// buffers that no kernel has written, and the correct results for other inputs. `launch` is not run; it only
/// sets the buffers' sizes.
Outcome find_blind_spots(Problem& problem, const Launch& launch);

}  // namespace autotune
