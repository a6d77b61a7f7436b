#include "fleet/slurm_run.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <list>
#include <set>
#include <thread>

#include "base/child.hpp"
#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "fleet/slurm.hpp"
#include "fleet/slurm_jobs.hpp"
#include "store/trial_files.hpp"

namespace autotune {
namespace {

/// Holds a folder of scripts and logs for each run.
fs::path slurm_runs_folder(const fs::path& out) {
  return fs::weakly_canonical(fs::absolute(out)) / "trials/fleet";
}

std::list<GpuTypeJobs> plan_jobs(const SlurmOptions& options, const TuneCommands& commands,
                                 const fs::path& out) {
  const fs::path run_folder =
      slurm_runs_folder(out) / fmt::format("{:%Y%m%dT%H%M%SZ}-{}", fmt::gmtime(std::time(nullptr)), getpid());
  std::list<GpuTypeJobs> jobs;
  for (const std::string& type : options.gpu_types)
    jobs.emplace_back(options, commands, type, out, run_folder);
  return jobs;
}

std::optional<bool> update_header_if_any(const Publisher& publisher) {
  if (read_records(publisher.out()).empty()) return std::nullopt;
  return publisher.update_header();
}

/// Logs are kept for the last few runs, this one included.
void remove_old_runs(const fs::path& folder) {
  constexpr size_t runs_kept = 10;
  std::error_code ignored;
  std::set<fs::path> runs(fs::directory_iterator(folder, ignored), {});
  for (; runs.size() >= runs_kept; runs.erase(runs.begin())) fs::remove_all(*runs.begin(), ignored);
}

class JobMonitor {
 public:
  JobMonitor(const Publisher& publisher, const FleetMessages& messages)
      : publisher_(publisher), messages_(messages) {}

  /// Submits the jobs, and merges each type's results as soon as its jobs have ended.
  int run(std::list<GpuTypeJobs> types) {
    waiting_ = std::move(types);
    try {
      std::erase_if(waiting_, [&](GpuTypeJobs& jobs) { return !submit(jobs); });
      wait_for_all();
    } catch (const std::exception&) {
      cancel_all();
      throw;
    }
    return status_;
  }

 private:
  bool submit(GpuTypeJobs& jobs) {
    loop_.wait(0);
    try {
      jobs.submit(messages_);
      return true;
    } catch (const Interrupted&) {
      jobs.remove_output_folders();
      throw;
    } catch (const Error& error) {
      for (const std::string& number : jobs.numbers()) cancel_job(number);
      report(jobs, error.what(), error.exit_status());
      jobs.remove_output_folders();
      return false;
    }
  }

  void wait_for_all() {
    constexpr double longest_pause_seconds = 30;
    constexpr double longest_silence_seconds = 1800;  // a controller may be restarting
    const Stopwatch since_start;
    for (Stopwatch since_answer; !waiting_.empty();) {
      const double pause = std::clamp(since_start.seconds() / 10, 0.5, longest_pause_seconds);
      loop_.pause(pause);
      std::map<std::string, QueuedJob> queue;
      try {
        queue = queued_jobs();
      } catch (const MachineError& error) {
        if (since_answer.seconds() > longest_silence_seconds) throw;
        messages_.progress(error.what());
        continue;
      }
      since_answer.restart();
      collect_finished(queue);
    }
  }

  void collect_finished(const std::map<std::string, QueuedJob>& queue) {
    Words states;
    std::erase_if(waiting_, [&](GpuTypeJobs& jobs) {
      const auto first =
          std::ranges::find_if(jobs.numbers(), [&](const std::string& n) { return queue.contains(n); });
      if (first == jobs.numbers().end()) {
        collect(jobs);
        return true;
      }
      if (queue.at(*first).is_stuck) cancel_job(*first);
      states.push_back(fmt::format("{} (job {}) {}", jobs.type(), *first, queue.at(*first).state));
      return false;
    });
    if (!states.empty()) messages_.progress(boost::join(states, ", "));
  }

  void collect(GpuTypeJobs& jobs) {
    for (const std::string& failure : jobs.failures()) report(jobs, failure, jobs.status());
    try {
      jobs.merge_results(publisher_, messages_);
      jobs.remove_output_folders();
      messages_.child_output(jobs.results());
    } catch (const Interrupted& signal) {  // the other types may still be merged
      report(jobs,
             fmt::format("interrupted before its trials were merged; give `autotune merge` the folders in {}",
                         jobs.folder().string()),
             signal.exit_status());
    } catch (const Error& error) {
      report(jobs, error.what(), error.exit_status());
    }
  }

  /// Cancels the jobs, and keeps the trials of those that end soon.
  void cancel_all() try {
    for (const GpuTypeJobs& jobs : waiting_)
      std::ranges::for_each(jobs.numbers().rbegin(), jobs.numbers().rend(), cancel_job);
    std::erase_if(waiting_, [](const GpuTypeJobs& jobs) { return jobs.numbers().empty(); });
    constexpr double grace_seconds = 60;
    for (const Stopwatch waited; !waiting_.empty() && waited.seconds() < grace_seconds;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
      collect_finished(queued_jobs());
    }
    update_header_if_any(publisher_);
  } catch (const Error& error) {
    messages_.error(error.what());
  }

  void report(const GpuTypeJobs& jobs, const std::string& cause, int status) {
    messages_.error(fmt::format("{} failed: {}", jobs.type(), cause));
    status_ = std::max(status_, status);
  }

  const Publisher& publisher_;
  const FleetMessages& messages_;
  EventLoop loop_{0};  ///< no grace period: a signal must not end this process before it cancels the jobs
  std::list<GpuTypeJobs> waiting_;
  int status_ = 0;
};

}  // namespace

std::string describe_slurm_jobs(const SlurmOptions& options, const TuneCommands& commands,
                                const fs::path& out) {
  std::string text;
  for (const GpuTypeJobs& jobs : plan_jobs(options, commands, out)) text += jobs.listing();
  return text;
}

SlurmResult tune_on_slurm(const SlurmOptions& options, const TuneCommands& commands,
                          const Publisher& publisher, const FleetMessages& messages) {
  const fs::path& out = publisher.out();
  const FileLock one_fleet(trials_folder(out) / "fleet.lock", [] {
    throw MachineError("another `autotune fleet` is at work on this output folder; wait for it, or end it");
  });
  remove_old_runs(slurm_runs_folder(out));
  const int status = JobMonitor(publisher, messages).run(plan_jobs(options, commands, out));
  return {status, update_header_if_any(publisher)};
}

}  // namespace autotune
