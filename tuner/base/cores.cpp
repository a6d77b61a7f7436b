#include "base/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>

#include "base/environment.hpp"

namespace autotune {
namespace {

/// Reads the CPU quota of cgroups v1 or v2. "max" and -1 mean that there is none.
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

int available_cores() {
  cpu_set_t allowed;
  const int cores =
      std::min(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1, cpu_quota());
  // Some Slurm clusters do not enforce a job's CPU allocation, so it is read from the environment too.
  std::string granted = environment_variable("SLURM_CPUS_PER_TASK");
  if (granted.empty()) granted = environment_variable("SLURM_CPUS_ON_NODE");
  const long grant = std::strtol(granted.c_str(), nullptr, 10);
  return grant > 0 && grant < cores ? static_cast<int>(grant) : cores;
}

}  // namespace autotune
