// The parts of a launcher that size and fill its scratch buffers.
#pragma once

#include "codegen/signature.hpp"

namespace autotune::codegen {

/// Whether the caller provides any scratch, and so the launcher has `init_scratch`.
bool has_scratch(const Space& space);

/// `scratch_bytes` and `init_scratch`, where the space has a use for them.
std::string scratch_functions(const Space& space, const LaunchSignature& signature);

/// The members of a LauncherOf that give the buffers their fills.
std::string scratch_fill_members(const Space& space);

/// The parameters for each scratch buffer that the caller provides, and then for the sizes.
std::vector<std::string> scratch_declarations(const LaunchSignature& signature);

/// How a generated function gets the scratch: as `launch` does, or by scratch_declarations().
enum class ScratchPointers : uint8_t { among_arguments, own_parameters };

/// A statement that fills the scratch of the row in `plan`.
std::string scratch_fill_statement(const Space& space, const LaunchSignature& signature,
                                   const std::string& plan, const std::string& stream, ScratchPointers given);

}  // namespace autotune::codegen
