#pragma once

#include <ostream>
#include <string>

#include "report/reproducer.hpp"

namespace autotune {

/// Writes every stored trial of a space as CSV, and returns how many there are. With none, writes nothing.
size_t export_csv(std::ostream& output, const fs::path& out, const std::string& space,
                  const Reproducer& reproducer);

}  // namespace autotune
