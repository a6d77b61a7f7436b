#include "fleet/slurm.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "base/error.hpp"
#include "base/process.hpp"

namespace autotune {
namespace {

std::string run_slurm_command(const Words& words) {
  Process process(words);
  const int status = process.wait();
  if (status == 0) return process.output();
  throw MachineError(boost::trim_copy(process.take_errors()) +
                     (status == Process::cannot_execute
                          ? "; run `fleet` where Slurm's commands are, or with --dry-run"
                          : ""));
}

}  // namespace

std::string submit_job(const Words& sbatch) {
  const std::string answer = run_slurm_command(sbatch);
  // A site's wrapper around sbatch may print other lines before the number.
  const std::string trimmed = boost::trim_copy(answer);
  const std::string line = trimmed.substr(trimmed.rfind('\n') + 1);
  std::string number = line.substr(0, line.find_first_not_of("0123456789"));
  if (number.empty()) throw MachineError(fmt::format("sbatch gave no job number, but said '{}'", trimmed));
  return number;
}

std::map<std::string, QueuedJob> queued_jobs() {
  Words words{"env"};
  // Filters in the user's environment could hide a job, which would then seem to have ended.
  for (const char* filter : {"ACCOUNT", "LICENSES", "NAMES", "PARTITION", "QOS", "STATES", "USERS"})
    words.insert(words.end(), {"-u", fmt::format("SQUEUE_{}", filter)});
  words.insert(words.end(),
               {"squeue", "--all", "--noheader", fmt::format("--user={}", getuid()), "--format=%F %T %r"});
  std::istringstream lines(run_slurm_command(words));
  std::map<std::string, QueuedJob> jobs;
  for (std::string number, state, reason; lines >> number >> state && std::getline(lines, reason);) {
    boost::trim(reason);
    QueuedJob& job = jobs[number];
    if (job.state != "RUNNING")
      job.state = state == "PENDING" ? fmt::format("{} ({})", state, reason) : state;
    job.is_stuck |= reason == "DependencyNeverSatisfied" || reason == "JobHoldMaxRequeue" ||
                    reason.ends_with("requeued held") || reason.ends_with("requeued_held");
  }
  return jobs;
}

void cancel_job(const std::string& number) { Process({"scancel", "--quiet", number}).wait(); }

}  // namespace autotune
