#pragma once

#include <string>

#include "codegen/catalog.hpp"
#include "codegen/signature.hpp"

namespace autotune::codegen {

/// Whether `scratch_bytes` tells the caller its size.
bool is_sized_by_row(const Space& space, const Argument& argument);

/// Whether `launch` looks at the alignment of its pointer.
bool needs_alignment(const Table& table, const Argument& argument);

/// The space's `LauncherOf`: its expressions for geometry, alignments, computed scalars and scratch buffers.
/// `own` is the namespace of its `Parameters`, and `more` is code for further members.
std::string launcher_formulas(const Table& table, const LaunchSignature& signature, const std::string& own,
                              const std::string& more);

}  // namespace autotune::codegen
