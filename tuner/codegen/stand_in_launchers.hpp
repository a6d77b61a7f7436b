// Placeholder launchers for the tuner's own compiles. A source may include the launcher of its own kernel,
// and must still compile before the first tuning, in a checkout without the output folder, and after the
// space has changed.
#pragma once

#include <vector>

#include "compile/pool.hpp"
#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune {

/// Generates the headers of the output folder `out` from its records, but with only the default for each of
/// `files`.
CompilePool::LauncherWriter stand_in_launchers(const fs::path& out, std::vector<SpaceFile> files,
                                               Device device);

}  // namespace autotune
