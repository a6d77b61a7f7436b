#pragma once

#include "tuning/campaign.hpp"

namespace autotune {

/// For each tuned size, the stored trials that say most about it and are not the campaign's own: those of
/// another size, another GPU, or the kernel before an edit.
std::vector<PriorTimes> gather_prior_times(Campaign& campaign, const fs::path& out);

}  // namespace autotune
