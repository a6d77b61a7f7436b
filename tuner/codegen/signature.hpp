// Decides which of a kernel's arguments the caller of `launch` passes, and which the launcher computes.
#pragma once

#include <string>
#include <vector>

#include "codegen/spelling.hpp"
#include "space/space.hpp"

namespace autotune::codegen {

/// One of the kernel's arguments, as the generated `launch` gets or computes it.
struct LaunchArgument {
  const Argument* argument = nullptr;
  std::string name;          ///< in generated code
  bool is_computed = false;  ///< by the launcher, from the row and the sizes
};

/// The parameters of the generated `launch`.
struct LaunchSignature {
  LocalNames names;                       ///< gives names to the function's other variables
  std::vector<LaunchArgument> arguments;  ///< as in Space::arguments
  std::vector<std::string> declarations;  ///< of what the caller passes before the stream
  std::vector<std::string> sizes;         ///< the variable that holds each size

  /// Code for the address of a buffer that Argument::is_pointer().
  std::string pointer_to(const Argument& buffer) const;
};

LaunchSignature launch_signature(const Space& space);

}  // namespace autotune::codegen
