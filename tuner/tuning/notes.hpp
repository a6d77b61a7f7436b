// What a user should be told of a decision.
#pragma once

#include <string>
#include <vector>

#include "tuning/finals.hpp"
#include "tuning/incumbents.hpp"

namespace autotune {

/// Whether the new winners' output has other bits than the earlier winners', or else the default's.
std::vector<std::string> notes_on_bits(const Campaign& campaign, const Finals& finals,
                                       const Incumbents& incumbents, const std::vector<Config>& winners);

/// A line for each winner, row, boundary and `best` that differs from the earlier record's, with the reason.
std::vector<std::string> describe_changes(Campaign& campaign, const Finals& finals,
                                          const Incumbents& incumbents, const InstanceRecord& record);

}  // namespace autotune
