// Choices across sizes, from a table of times.
#pragma once

#include <map>
#include <vector>

#include "space/space.hpp"

namespace autotune {

/// For each tuned size, the times of the variants that may run there. None is empty.
using TimeTable = std::vector<std::map<Config, double>>;

/// How much slower than the size's fastest: 0.01 is 1%.
double loss_of(const TimeTable& table, size_t size, const Config& config);

/// The variants that have a time at every size, by the geometric mean of those times, fastest first.
std::vector<Config> rank_across_sizes(const TimeTable& table);

/// A variant for each size, from the fewest instantiations that lose at most `tolerance` anywhere. If those
/// are more than the space's cap, the tolerance is raised by as little as will do.
std::vector<Config> choose_rows(const Space& space, const TimeTable& table, double tolerance);

}  // namespace autotune
