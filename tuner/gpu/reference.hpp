#pragma once

#include "gpu/problem.hpp"

namespace autotune {

/// Fills in the problem's present draw, from the reference or the expected files. The reference runs a second
/// time, over the other poison, if `repeats` or if that is needed to tell what it leaves unwritten. Throws
/// KernelFailure if the reference is broken.
void learn_results(Problem& problem, bool repeats);

}  // namespace autotune
