#pragma once

#include <map>
#include <string>

#include "fleet/tune_commands.hpp"

namespace autotune {

/// Runs an sbatch command, and returns the job's number. Throws MachineError with what Slurm said.
std::string submit_job(const Words& sbatch);

/// What `squeue` says of a job.
struct QueuedJob {
  std::string state;      ///< "RUNNING", or "PENDING (Resources)"
  bool is_stuck = false;  ///< it would wait for ever
};

/// This user's jobs that have not ended, by number; an array counts as one. Throws MachineError.
std::map<std::string, QueuedJob> queued_jobs();

/// Cancelling a job that has already ended is no error.
void cancel_job(const std::string& number);

}  // namespace autotune
