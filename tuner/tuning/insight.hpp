#pragma once

#include "store/record.hpp"
#include "tuning/campaign.hpp"

namespace autotune {

void add_insights(Campaign& campaign, std::vector<Winner>& winners);

std::string insight_text(const Space& space, const std::vector<Winner>& winners);

}  // namespace autotune
