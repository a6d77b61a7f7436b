// Nsight Compute's command line.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace autotune {

/// On the PATH, or in the toolkit. Throws MachineError if there is none.
fs::path find_ncu();

/// A command to run under Nsight Compute, and what to collect.
struct NcuRequest {
  std::vector<std::string> command;
  std::vector<std::string> metrics;
  size_t launches = 1;  ///< the first so many are profiled
  bool cold_caches = true;
};

/// A launch's metrics by name, in base units. One that the GPU lacks is left out.
using Counters = std::map<std::string, double>;

/// Clocks are left alone. Throws an Error with the reason if no launch was profiled.
std::vector<Counters> profile_with_ncu(const fs::path& ncu, const NcuRequest& request);

}  // namespace autotune
