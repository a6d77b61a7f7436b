// Finds the CUDA toolkit and its nvcc.
#pragma once

#include <vector>

#include "base/files.hpp"
#include "compile/program.hpp"

namespace autotune {

/// Where a CUDA toolkit may be, the user's choice first.
std::vector<fs::path> toolkit_roots();

/// The nvcc that $CUDACXX names, or else `of_the_build` if that exists, or else the first toolkit's. An empty
/// $CUDACXX names none.
const Toolkit& find_nvcc(const fs::path& of_the_build = {});

/// A program on the PATH, or else in the toolkit. Empty if there is none.
fs::path find_toolkit_program(const std::string& name);

}  // namespace autotune
