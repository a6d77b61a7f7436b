#include "base/cpu_quota.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>

namespace autotune {
namespace {

/// In either version of cgroups. "max" and -1 stand for none.
double quota_of_group(const fs::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::ceil(quota / period) : INT_MAX;
}

}  // namespace

int cpu_quota(const fs::path& root) {
  double cores = INT_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // Every ancestor's limit holds too, and a container sees its own group at the top.
    fs::path group = root / "sys/fs/cgroup" / controllers;
    cores = std::min(cores, quota_of_group(group));
    for (const fs::path& name : fs::path(path).relative_path())
      cores = std::min(cores, quota_of_group(group /= name));
  }
  return static_cast<int>(cores);
}

}  // namespace autotune
