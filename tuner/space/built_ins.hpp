// The global functions that device code has without any header, on every architecture.
#pragma once

#include <string>
#include <vector>

namespace autotune {

/// Those of <cmath> that take and give only reals.
const std::vector<std::string>& real_functions();

/// The others of <cmath> whose first argument is a real.
const std::vector<std::string>& functions_of_a_real();

/// `sqrtf` and its kind.
const std::vector<std::string>& float_twins();

/// `abs`, and CUDA's own as far as they can take plain numbers or pointers to them.
const std::vector<std::string>& cuda_functions();

/// More of those, which nvcc keeps from the host's compiler.
const std::vector<std::string>& device_intrinsics();

/// `using ::name;` for each.
std::string using_lines(const std::vector<std::string>& names);

}  // namespace autotune
