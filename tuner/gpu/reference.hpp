#pragma once

#include "gpu/problem.hpp"

namespace autotune {

/// Computes the expected results of the problem's current draw, from the reference or from files. The
/// reference runs a second time, with the other poison, if `repeats` or if that is needed to tell which
/// elements it leaves unwritten. Throws KernelFailure if the reference is broken.
void compute_expected_results(Problem& problem, bool repeats);

}  // namespace autotune
