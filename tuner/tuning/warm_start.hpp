#pragma once

#include "measure/study_results.hpp"

namespace autotune {

/// For each tuned size, the stored times that say most about it: those of another size, another GPU, or the
/// kernel before an edit. What `table` already has from the `own` study is left out. Throws Error for a file
/// that cannot be read.
std::vector<PriorTimes> gather_prior_times(const Target& target, const ResultTable& table, const Study& own,
                                           const fs::path& out);

}  // namespace autotune
