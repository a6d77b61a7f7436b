// If a tuned macro never reaches the kernel, its variants are identical, and chance picks the winner.
#pragma once

#include <functional>
#include <string>

#include "measure/space_compiler.hpp"

namespace autotune {

/// Throws InputError if the source overrides a tuned macro, or if a parameter of several values reaches
/// nothing but macros that the source never reads. A T1 file makes a macro of every parameter, so there these
/// only warn.
void check_macros(const Space& space, const Device& device, const Config& default_config,
                  SpaceCompiler& space_compiler, const std::function<void(const std::string&)>& warn);

}  // namespace autotune
