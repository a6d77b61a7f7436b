// How a run's new record follows from the earlier ones.
#pragma once

#include <vector>

#include "records/record.hpp"

namespace autotune {

/// The revision that a new record gets. The header is generated from the definition in the record with the
/// highest. `records` are the space's on all GPUs, and `earlier` is null or the one among them that this one
/// replaces.
int revision_of(const Record& record, const Record* earlier, const std::vector<Record>& records);

/// Adds one instance's fingerprint to that of the record. If any instance lacks nvcc, the record says so.
void add_to_fingerprint(Fingerprint& all, const Fingerprint& instance);

/// The fingerprint, with the present hashes of the other files that a record lists.
Fingerprint with_files_of(const Record& record, Fingerprint fingerprint, const fs::path& space_file);

/// For a run on which no input has changed: keeps the record's list of inputs as it was.
void keep_unchanged_inputs(const Record& earlier, const fs::path& space_file, Record& record);

/// Whether the two have the same `dispatch` in their spaces.
bool has_same_dispatch_rules(const Record& a, const Record& b);

/// Keeps each earlier bar on large sizes that the new checks did not reach. A run with less memory or time
/// may not get as far as the one that found the fault. That includes the bars of variants which no longer
/// ship. The sources must be the same.
void keep_open_bars(const std::vector<ShippedCode>& earlier, InstanceRecord& record);

}  // namespace autotune
