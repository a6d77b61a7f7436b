// The C++ files of `tuned/detail/` that are the same in every output folder. Most are kept in runtime/.
#pragma once

#include <string>
#include <string_view>

namespace autotune::codegen {

/// The namespace that holds all generated code, such as "tuned_1a2b3c4d". The suffix is a hash of these
/// files, so that code from two versions of autotune can be linked together.
const std::string& runtime_namespace();

/// The text of a file such as "launch.cuh", moved to runtime_namespace() and with an include guard.
std::string runtime_file(std::string_view name);

}  // namespace autotune::codegen
