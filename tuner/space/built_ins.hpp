// The global functions that device code has without any header, on every architecture.
#pragma once

#include <string>
#include <vector>

namespace autotune {

/// Those of <cmath> that take and give only reals. Each has a twin for float, with an `f` after its name.
const std::vector<std::string>& real_functions();

/// The rest of <cmath>, with those twins.
const std::vector<std::string>& other_cmath_functions();

/// CUDA's own, as far as they can take plain numbers or pointers to them.
const std::vector<std::string>& cuda_functions();

/// More of them, which nvcc may keep from the host's compiler.
const std::vector<std::string>& device_intrinsics();

/// `using ::name;` for each.
std::string using_lines(const std::vector<std::string>& names);

}  // namespace autotune
