#pragma once

#include "base/files.hpp"

namespace autotune {

/// How many cores' worth of time the cgroups of this process allow it, rounded up. INT_MAX without a limit.
/// `root` is where /proc and /sys are.
int cpu_quota(const fs::path& root = "/");

/// How many processes can usefully run at once: the cores that this process is allowed.
int available_cores();

}  // namespace autotune
