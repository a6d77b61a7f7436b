// Tells the user how a run's choices differ from the earlier ones.
#pragma once

#include <string>
#include <vector>

#include "selection/choices.hpp"
#include "selection/result_table.hpp"
#include "selection/target.hpp"

namespace autotune {

/// By variant and size. A hash is empty or missing if the output's bits differ from launch to launch.
using OutputHashes = std::map<std::pair<Config, size_t>, std::string>;

std::string output_hash_of(const OutputHashes& hashes, const Finalist& entry);

/// Whether the new winners' output has other bits than the earlier winners', or else the default's.
std::vector<std::string> notes_on_bits(const Config& default_config, const OutputHashes& hashes,
                                       const Incumbents& incumbents, const std::vector<Config>& winners);

/// A line for each winner, row, boundary and `best` that differs from the earlier record's, with the reason.
std::vector<std::string> describe_changes(const Space& space, ResultTable& table, const FinalTimes& times,
                                          const Incumbents& incumbents, const InstanceRecord& record);

}  // namespace autotune
