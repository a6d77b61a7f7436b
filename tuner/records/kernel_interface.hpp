#pragma once

#include <string>
#include <vector>

#include "space/space.hpp"

namespace autotune {

/// Which of "parameters", "arguments", "kernel", "defines" and "launch expressions" differ between two
/// definitions of a space. If any does, what was measured with one says nothing about the other.
std::vector<std::string> interface_changes(const Space& before, const Space& after);

}  // namespace autotune
