// NVRTC has no standard library. These few stand-ins keep the commonest kernels on the fast compiler, and any
// other header sends a source to nvcc.
#pragma once

#include <map>
#include <string>

namespace autotune {

/// Their texts, by name.
const std::map<std::string, std::string>& standard_headers();

}  // namespace autotune
