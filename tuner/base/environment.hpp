// This process's environment variables, its own executable, and the programs on the PATH.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace autotune {

/// Empty if it is not set.
std::string environment_variable(const char* name);

/// The running program.
fs::path program_path();

/// A program that comes with this one: beside it in a build folder, or in libexec once installed.
fs::path helper_program(const std::string& name);

/// Each executable of this name in the folders of the PATH, in their order.
std::vector<fs::path> programs_on_path(const std::string& name);

}  // namespace autotune
