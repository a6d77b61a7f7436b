#pragma once

#include <map>
#include <set>
#include <string>

namespace autotune {

/// Stand-ins, by name, for those of these headers that NVRTC lacks and that device code has a use for.
std::map<std::string, std::string> standard_headers(const std::set<std::string>& names);

/// What to do about a compiler's log that complains of host code, or nothing.
std::string advice_on(const std::string& log);

}  // namespace autotune
