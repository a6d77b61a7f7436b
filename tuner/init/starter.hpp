#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace autotune {

/// What `autotune init` writes, and what the user must still fill in.
struct StarterSpace {
  std::string kernel;
  std::string text;                ///< for a file beside the source, with the same stem
  std::vector<std::string> to_do;  ///< "line 9: the value of stride"
};

/// Writes a commented space for one of the file's kernels. `kernel_name` is needed only if there are several.
/// If `schema` is not empty, a comment points editors to it. Throws InputError.
StarterSpace starter_space(const fs::path& source, const std::optional<std::string>& kernel_name,
                           const fs::path& schema);

}  // namespace autotune
