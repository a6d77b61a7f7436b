#pragma once

#include <string>

#include "emit/signature.hpp"

namespace autotune::codegen {

bool is_scratch(const Argument& argument);

/// The space's `LauncherOf`: its expressions for geometry, alignments, computed scalars and scratch buffers.
std::string launcher_formulas(const Space& space, const LaunchSignature& signature);

}  // namespace autotune::codegen
