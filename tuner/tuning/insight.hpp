#pragma once

#include "records/record.hpp"
#include "tuning/campaign.hpp"

namespace autotune {

/// Measures the ceilings, and for each winner the variant with the occupancy calculator's block.
void add_insights(Campaign& campaign, std::vector<Winner>& winners);

}  // namespace autotune
