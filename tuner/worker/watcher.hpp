#pragma once

#include <string>

namespace autotune {

/// The tool under which this process runs, such as "ncu", or nothing.
std::string watching_tool();

}  // namespace autotune
