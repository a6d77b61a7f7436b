// Passes a space's compiler options on to the user's build.
#pragma once

#include <string>
#include <vector>

#include "space/space.hpp"

namespace autotune::codegen {

/// A space's compiler options, divided by whether its options file can hold them.
struct BuildOptions {
  std::vector<std::string> stored;      ///< in the options file, as nvcc spells them
  std::vector<std::string> not_stored;  ///< they may matter, but an options file cannot hold them
};

BuildOptions nvcc_options(const std::vector<CompilerOption>& of_the_space);

/// `tuned/<space>.options`, for `nvcc --options-file`.
std::string options_file(const Space& space);

/// Preprocessor lines that stop a build without the options file, and print the options that the file cannot
/// hold.
std::string options_guard(const Space& space);

/// A warning that lists BuildOptions::not_stored; empty if there are none.
std::string options_warning(const Space& space);

}  // namespace autotune::codegen
