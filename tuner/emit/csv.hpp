#pragma once

#include <functional>
#include <ostream>
#include <string>

#include "store/trials.hpp"

namespace autotune {

/// Gives the command that repeats a failed trial.
using Reproducer = std::function<std::string(const Study&, const Trial&)>;

/// Writes every stored trial of a space as CSV, and returns how many there are. With none, writes nothing.
size_t export_csv(std::ostream& output, const fs::path& out, const std::string& space,
                  const Reproducer& reproducer);

}  // namespace autotune
