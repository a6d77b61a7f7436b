#pragma once

#include <vector>

#include "base/child.hpp"
#include "compile/program.hpp"

namespace autotune {

/// Compiles the program by itself, and writes `stem` with the endings .cu, .ptx and .cubin. Returns the files
/// written: only the first, if it does not compile. `source` is the file that the program's last line
/// includes.
std::vector<fs::path> dump_program(EventLoop& loop, const Program& program, const fs::path& source,
                                   const fs::path& stem);

}  // namespace autotune
