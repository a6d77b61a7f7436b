// After an edit, the header still holds the other GPUs' rows until those are retuned. Whichever GPU is
// retuned first checks them with the new sources.
#pragma once

#include <map>
#include <set>

#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune {

/// The rows and `best` of other GPUs' records that were made from other sources than `present`.
std::set<Config> stale_choices(const Space& space, const Record& present, const std::vector<Record>& records);

/// What a new record lists as `failing`. `has_failed` has each stale choice that this run has tried.
/// `earlier` is the record that it replaces, if that has the same sources, and otherwise null.
std::vector<Settings> failing_choices(const Space& space, const std::map<Config, bool>& has_failed,
                                      const InstanceRecord* earlier);

}  // namespace autotune
