// Which record stands when several output folders have one for a space and a model of GPU. Times never
// decide it, since they come from different cards.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "records/record.hpp"

namespace autotune {

struct RecordMerge {
  std::vector<Record> all;      ///< what the output folder is to hold
  std::vector<Record> arrived;  ///< those of them that are new to it
  /// Digests of the records that have lost, now or earlier, so that merging one again does not bring it back.
  std::set<std::string> set_aside;
  std::vector<std::string> warnings;
};

/// Whether a folder only holds a copy of the record, as a checkout does, and has not measured it.
using IsCarriedAlong = std::function<bool(const fs::path& folder, const Record& record)>;

/// Changes nothing. Throws InputError if the folders hold results from different sources.
RecordMerge plan_record_merge(const fs::path& out, const std::vector<fs::path>& folders,
                              const IsCarriedAlong& is_carried_along);

void apply_record_merge(const fs::path& out, const RecordMerge& merge);

/// The record of the output folder `from`, as it is to be written in `to`.
Record moved_record(Record record, const fs::path& from, const fs::path& to);

}  // namespace autotune
