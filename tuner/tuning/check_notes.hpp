#pragma once

#include "records/record.hpp"
#include "tuning/campaign.hpp"

namespace autotune {

/// What the failures have in common, what the checks could not do, and what they found that the rows need.
std::vector<std::string> notes_on_checks(const Campaign& campaign, const InstanceRecord& record);

}  // namespace autotune
