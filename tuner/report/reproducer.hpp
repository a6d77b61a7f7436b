#pragma once

#include <functional>
#include <string>

#include "store/trials.hpp"

namespace autotune {

/// Gives the command that repeats a failed trial.
using Reproducer = std::function<std::string(const Study&, const Trial&)>;

}  // namespace autotune
