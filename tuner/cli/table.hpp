#pragma once

#include <string>
#include <vector>

namespace autotune {

/// Rows of cells in right-aligned columns, indented by two. The first row is the heading.
std::string format_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace autotune
