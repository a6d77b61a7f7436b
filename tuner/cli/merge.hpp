#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace autotune {

/// Gathers the folders' trials and records into `out`, and returns a line for each record that arrived.
/// Throws InputError, having changed nothing, if one of them cannot be taken. Emitting is left to the caller.
std::string merge_folders(const fs::path& out, const std::vector<fs::path>& folders);

/// Rewrites the header, unless only trials have come so far, and returns a line that says so.
std::string publish_merged(const fs::path& out);

}  // namespace autotune
