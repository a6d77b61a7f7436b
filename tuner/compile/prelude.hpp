// A kernel that takes macros is a new translation unit for every variant. The toolkit's headers and the
// standard ones are read before the macros, in the tuner and in the generated build alike. A macro named
// BLOCK_THREADS then does not break CUB, and NVRTC can precompile the headers. Any other header stays in its
// place, since a macro may steer it.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "compile/directives.hpp"
#include "space/compiler_option.hpp"

namespace autotune {

/// The user's file that a directive in the folder `beside` names, or an empty path.
fs::path find_header(const std::string& name, const fs::path& beside,
                     const std::vector<fs::path>& include_dirs);

/// The system headers that `source` includes unconditionally, directly or through the user's headers, in
/// order. The list stops at the first macro that may configure such a header, in the source or in
/// `macro_lines`, and at the first header from a folder that `options` gives with -isystem.
std::vector<std::string> leading_system_headers(const fs::path& source,
                                                const std::vector<CompilerOption>& options,
                                                const std::string& macro_lines, Compiler compiler);

/// The folders of this kind among the options, but for the toolkit's own.
std::vector<fs::path> folders_of_kind(const std::vector<CompilerOption>& options, CompilerOption::Kind kind);

}  // namespace autotune
