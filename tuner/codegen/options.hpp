// Carries a space's compiler options into the user's build.
#pragma once

#include <string>
#include <vector>

#include "space/space.hpp"

namespace autotune::codegen {

struct BuildOptions {
  std::vector<std::string> carried;      ///< in nvcc's spelling
  std::vector<std::string> left_behind;  ///< they may matter, but an options file cannot say them
};

BuildOptions nvcc_options(const std::vector<CompilerOption>& of_the_space);

/// `tuned/<space>.options`, for `nvcc --options-file`.
std::string options_file(const Space& space);

/// Preprocessor lines that stop a build of the kernel without the options file, and name what that lacks.
std::string options_guard(const Space& space);

/// Says what was left behind; empty if nothing was.
std::string options_warning(const Space& space);

}  // namespace autotune::codegen
