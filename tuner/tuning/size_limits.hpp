#pragma once

#include "store/record.hpp"
#include "tuning/campaign.hpp"

namespace autotune {

/// The tuned sizes that each variant serves.
using SizesByVariant = std::map<Config, std::vector<Size>>;

/// Checks each variant as far out as its rows in the record reach, past the points where a narrow index or
/// offset wraps, if the GPU has room and that is quick. Where one fails, finds out how far it can be trusted.
std::map<Config, SizeLimits> find_size_limits(Campaign& campaign, const InstanceRecord& record,
                                              const SizesByVariant& variants);

}  // namespace autotune
