// The part of the summary that says which row serves which shapes.
#pragma once

#include "records/record.hpp"

namespace autotune {

/// For a record whose rows have costs: a table of the rows with the shapes that each serves, and their loss.
std::string row_map_text(const Space& space, const Device& device, const InstanceRecord& record);

}  // namespace autotune
