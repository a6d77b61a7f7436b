// Chooses which record to keep when several output folders have one for the same space and model of GPU.
// Times never decide it, since they come from different cards.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "records/record.hpp"

namespace autotune {

/// One record that takes part in a merge, and where it comes from.
struct MergeInput {
  enum class Origin : uint8_t {
    destination,  ///< it is in the folder that is being merged into
    measured,     ///< another folder's own result
    copied        ///< another folder holds it but did not measure it, as with a record in a git checkout
  };

  Record record;
  fs::path folder;
  Origin origin = Origin::measured;
};

/// The outcome of a merge of records, before anything is written.
struct RecordMerge {
  std::vector<Record> all;      ///< what the destination is to hold
  std::vector<Record> arrived;  ///< those of them that are new to it
  /// Digests of the records that lost this merge or an earlier one. Merging one again does not bring it back.
  std::set<std::string> rejected;
  std::vector<std::string> warnings;
};

using RecordTest = std::function<bool(const Record&)>;

/// Touches no file. `rejected` comes from the previous merge. `is_current` says whether a record was made
/// from the sources in the destination's checkout. Throws InputError if the inputs were measured with
/// different sources.
RecordMerge merge_records(const std::vector<MergeInput>& inputs, std::set<std::string> rejected,
                          const RecordTest& is_current);

}  // namespace autotune
