#pragma once

#include <vector>

#include "compile/pool.hpp"

namespace autotune {

/// Compiles the program by itself, and writes `stem` with the endings .cu, .ptx and .cubin. Returns the files
/// written: only the first, if it does not compile.
std::vector<fs::path> dump_program(CompilePool& pool, const Program& program, const fs::path& stem);

}  // namespace autotune
