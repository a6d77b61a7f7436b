#pragma once

#include <string>
#include <vector>

#include "records/record.hpp"
#include "store/trial_files.hpp"

namespace autotune {

/// Says once for each card that it waits, and throws Interrupted if a held signal has come.
CardWait announced_wait();

struct Merged {
  std::string lines;            ///< say what arrived
  std::vector<Record> records;  ///< all that the output folder now holds
};

enum class Emitting : bool { now, later };

/// Gathers the folders' trials and records into `out`. Throws InputError, having changed nothing, if one of
/// them cannot be taken.
Merged merge_folders(const fs::path& out, const std::vector<fs::path>& folders, Emitting emitting);

/// Rewrites the header, unless only trials have come so far, and returns a line that says so.
std::string publish_merged(const fs::path& out);

}  // namespace autotune
