// After an edit, the header still holds other GPUs' rows until those are retuned. Whichever GPU is retuned
// first checks them with the new sources.
#pragma once

#include <set>
#include <vector>

#include "records/record.hpp"
#include "tuning/campaign.hpp"

namespace autotune {

/// What the other GPUs' records hand out, as far as they were made from other sources than `present`.
std::set<Config> stale_choices(const Space& space, const Record& present, const std::vector<Record>& records);

/// Those that have failed in this campaign, after those that failed in an `earlier` one with the same
/// sources.
std::vector<Settings> failing_among(const std::set<Config>& choices, Campaign& campaign,
                                    const InstanceRecord* earlier);

}  // namespace autotune
