// Whether compiled code can take a space's arguments.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "compile/program.hpp"
#include "space/space.hpp"

namespace autotune {

/// Why the kernel cannot take the step's arguments, or nothing.
std::optional<std::string> signature_mismatch(const Space& space, const Step& step,
                                              const CompiledKernel& kernel);

/// Throws InputError if a program without which the space cannot be tuned, such as "the default variant", did
/// not compile or cannot take the arguments of its steps. `advice` is printed after the compiler's log.
void require_usable(const Space& space, std::span<const Step> steps, const Compiled& compiled,
                    const std::string& what, const std::string& advice = {});

/// A failure's cause without the folders of its file, and cut to fit into a sentence.
std::string short_cause(const Compiled& compiled);

}  // namespace autotune
