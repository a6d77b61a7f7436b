#pragma once

#include "records/record.hpp"
#include "selection/result_table.hpp"
#include "selection/target.hpp"

namespace autotune {

/// What the failures have in common, what the checks could not do, and what they found that the rows need.
std::vector<std::string> notes_on_checks(const Target& target, const ResultTable& table,
                                         const InstanceRecord& record);

}  // namespace autotune
