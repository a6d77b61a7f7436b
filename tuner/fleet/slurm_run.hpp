// `autotune fleet`: tunes on each type of GPU in a Slurm cluster, and merges the results.
#pragma once

#include <string>

#include "fleet/messages.hpp"
#include "fleet/slurm_options.hpp"
#include "records/publish.hpp"

namespace autotune {

/// The sbatch commands and scripts that tune_on_slurm() would submit. Touches no file.
std::string describe_slurm_jobs(const SlurmOptions& options, const TuneCommands& commands,
                                const fs::path& out);

/// How a run of `fleet` ended.
struct SlurmResult {
  int exit_status = 0;
  std::optional<bool> header_changed;  ///< nothing if there is still no record to make a header from
};

/// Submits the jobs, waits for them, and merges each type's results into the publisher's folder as its jobs
/// end. After an error or a signal it cancels the jobs, and keeps what they have finished.
SlurmResult tune_on_slurm(const SlurmOptions& options, const TuneCommands& commands,
                          const Publisher& publisher, const FleetMessages& messages);

}  // namespace autotune
