#pragma once

#include <vector>

#include "store/record.hpp"
#include "tuning/campaign.hpp"

namespace autotune {

/// Describes the code of the record's rows and of its default. A launcher's kernel may be built for an older
/// architecture than the GPU's, with other `#if` branches, so each is also checked as such builds compile it.
/// Entries of `earlier` are taken over.
std::vector<ShippedCode> describe_shipped_code(Campaign& campaign, const InstanceRecord& record,
                                               const std::vector<ShippedCode>& earlier);

/// Starts to compile the likeliest rows for the oldest architecture, while the finals leave the cores idle.
void prepare_for_older_builds(Campaign& campaign);

}  // namespace autotune
