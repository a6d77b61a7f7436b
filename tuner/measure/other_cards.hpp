// Trials of the same study on other cards of this model, such as other shards'. Those variants count as
// tried, and their failures count. Their times only say which variants are worth measuring here.
#pragma once

#include <set>

#include "measure/fingerprint.hpp"
#include "selection/result_table.hpp"
#include "store/trials.hpp"

namespace autotune {

/// Puts a stored trial in the table, if it was undisturbed, its variant and size are still the space's, and
/// its files are unchanged.
void load_trial(ResultTable& result_table, const Space& space, SpaceInputs& inputs, const Trial& trial);

/// A table for each card but `own_card` that has this study. Throws Error for a file that cannot be read.
std::vector<ResultTable> read_other_cards(const fs::path& out, const std::string& own_card,
                                          const Study& study, const Space& space, const Device& device,
                                          SpaceInputs& inputs);

/// The variants that another card's times put forward for the finals: at each size, and across the sizes.
/// Those that have failed on `own` are passed over.
std::set<Config> leaders_of(const ResultTable& other, const ResultTable& own, const Space& space);

}  // namespace autotune
