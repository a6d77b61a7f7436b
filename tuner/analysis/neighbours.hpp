// The variants around a winner that help to explain it.
#pragma once

#include <optional>

#include "selection/result_table.hpp"
#include "selection/target.hpp"

namespace autotune {

/// The valid variant nearest to `winner` whose block in this step has this many threads, and that is not
/// known to fail. Besides the parameters that shape the block, it differs in one at most.
std::optional<Config> nearest_with_block(const Target& target, const ResultTable& table, const Config& winner,
                                         size_t size, size_t step, int64_t threads);

/// For each range that ends at the winner's value: its next value, if the constraints and the GPU allow that,
/// and the time has not levelled off already.
Settings values_beyond_edges(const Target& target, const ResultTable& table, const Config& winner,
                             size_t size);

/// Null if the variant has not been tried at this size.
const Verdict* known_verdict(const ResultTable& table, const Config& config, size_t size);

}  // namespace autotune
