// NVRTC has no standard library. These substitute headers let it compile the most common kernels. A source
// that includes any other standard header is compiled with nvcc, which is slower.
#pragma once

#include <map>
#include <string>

namespace autotune {

/// Their texts, by name.
const std::map<std::string, std::string>& standard_headers();

}  // namespace autotune
