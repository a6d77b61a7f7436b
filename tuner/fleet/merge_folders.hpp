// Gathers the records and trials of other output folders, such as those of shards, into one.
#pragma once

#include <vector>

#include "fleet/messages.hpp"
#include "records/publish.hpp"
#include "store/trial_files.hpp"

namespace autotune {

/// For lock_card(). It tells the user once for each card, and throws Interrupted after a signal.
CardWait announced_wait(const FleetMessages& messages);

/// The result of merging other output folders into one.
struct MergedFolders {
  PublishedMerge records;
  size_t cards = 0;  ///< whose trials were merged
};

/// Merges into the publisher's folder. Throws InputError, having changed nothing, if a record or a file of
/// trials cannot be accepted.
MergedFolders merge_folders(const Publisher& publisher, const std::vector<fs::path>& folders,
                            UpdateHeader update, const FleetMessages& messages);

}  // namespace autotune
