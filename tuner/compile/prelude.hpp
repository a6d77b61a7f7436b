// A kernel that takes macros is a new translation unit for every variant. Its system headers are read before
// the macros, in the tuner and in the generated build alike. A macro named BLOCK_THREADS then does not break
// CUB, and NVRTC can precompile the headers.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "compile/directives.hpp"

namespace autotune {

/// The user's file that a directive in the folder `beside` names, or an empty path.
fs::path find_header(const std::string& name, const fs::path& beside,
                     const std::vector<fs::path>& include_dirs);

/// The system headers that `source` includes under no condition, itself or through the user's headers, in
/// their order. They end before the first macro that may be a setting of such a header, there or in
/// `macro_lines`.
std::vector<std::string> leading_system_headers(const fs::path& source,
                                                const std::vector<fs::path>& include_dirs,
                                                const std::string& macro_lines, Compiler compiler);

}  // namespace autotune
