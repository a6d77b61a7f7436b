#pragma once

#include <optional>

#include "fleet/tune_commands.hpp"

namespace autotune {

/// What `autotune fleet` asks of the cluster.
struct SlurmOptions {
  Words gpu_types;    ///< as Slurm names them
  size_t shards = 1;  ///< for each type
  std::optional<int> cpus_per_task;
  Words sbatch_options;  ///< the user's own
};

}  // namespace autotune
