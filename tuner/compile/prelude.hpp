// A kernel that takes macros is a new translation unit for every variant. Its system headers are therefore
// read before the macros, as the generated build does too: they can then be precompiled, and a macro named
// BLOCK_THREADS does not break CUB.
#pragma once

#include <string>

#include "compile/includes.hpp"

namespace autotune {

/// Directives for the system headers that `source` includes under no condition, itself or through the user's
/// headers. They end before the first macro that may be a setting of such a header, there or in
/// `macro_lines`.
std::string system_prelude(const SourceFiles& files, const std::string& macro_lines, const fs::path& source);

}  // namespace autotune
