#pragma once

#include <ostream>
#include <string>

#include "base/files.hpp"

namespace autotune {

/// Writes every stored trial of a space as one T4 results file, and returns how many there are. With none,
/// writes nothing. T4 knows one problem on one GPU, so the sizes, instance, GPU and study go into `metadata`
/// where all trials share them, and else into each trial's configuration.
size_t export_t4(std::ostream& output, const fs::path& out, const std::string& space);

}  // namespace autotune
