#include <fmt/chrono.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <iostream>
#include <list>
#include <set>
#include <thread>

#include "base/child.hpp"
#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/fleet_jobs.hpp"
#include "cli/merge.hpp"
#include "cli/slurm.hpp"
#include "store/trials.hpp"

namespace autotune {
namespace {

Words gpu_types(const Arguments& arguments) {
  if (!arguments.has("gpus"))
    throw InputError("fleet needs --gpus, such as --gpus h100,a100; `sinfo -o %G` lists the cluster's types");
  Words types;
  boost::split(types, arguments.options.at("gpus").front(), boost::is_any_of(","));
  for (const std::string& type : types) {
    if (type.empty() || type.starts_with('.') ||
        !boost::all(type, boost::is_alnum() || boost::is_any_of("_-.")))
      throw InputError(fmt::format("--gpus takes Slurm's GPU types, such as h100,a100, not '{}'", type));
    if (std::ranges::count(types, type) > 1)
      throw InputError(fmt::format("--gpus names {} twice; --shards uses several GPUs of a type", type));
  }
  return types;
}

void check_sbatch_options(const Arguments& arguments) {
  static const std::set<std::string> taken{"--array",      "-a", "--clusters", "-M",
                                           "--dependency", "-d", "--output",   "-o",
                                           "--wait",       "-W", "--wrap",     "--test-only"};
  if (!arguments.has("sbatch")) return;
  for (const std::string& option : arguments.options.at("sbatch")) {
    if (!option.starts_with('-'))
      throw InputError(
          fmt::format("--sbatch takes one option in one word, such as --sbatch=--time=30, not '{}'", option));
    const std::string name = option.substr(0, option.starts_with("--") ? option.find('=') : 2);
    if (taken.contains(name))
      throw InputError(fmt::format("fleet could not follow a job with sbatch's {}; leave it out", name));
  }
}

/// Logs are kept for the last few runs, this one included.
void forget_old_nights(const fs::path& folder) {
  constexpr size_t nights_kept = 10;
  std::error_code ignored;
  std::set<fs::path> nights(fs::directory_iterator(folder, ignored), {});
  for (; nights.size() >= nights_kept; nights.erase(nights.begin())) fs::remove_all(*nights.begin(), ignored);
}

class Fleet {
 public:
  explicit Fleet(const Arguments& arguments) : arguments_(arguments), display_(arguments.has("quiet")) {}

  /// Submits the jobs, and takes in each type's results as soon as its jobs have ended.
  int run(std::list<TypeJobs> types) {
    waiting_ = std::move(types);
    try {
      std::erase_if(waiting_, [&](TypeJobs& jobs) { return !submit(jobs); });
      follow();
    } catch (const std::exception&) {
      abandon();
      throw;
    }
    return status_;
  }

 private:
  bool submit(TypeJobs& jobs) {
    loop_.wait(0);
    try {
      jobs.submit();
      return true;
    } catch (const Interrupted&) {
      jobs.tidy();
      throw;
    } catch (const Error& error) {
      for (const std::string& number : jobs.numbers()) cancel_job(number);
      report(jobs, error.what(), error.exit_status());
      jobs.tidy();
      return false;
    }
  }

  void follow() {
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
        display_.show({.title = "fleet", .phase = error.what()});
        continue;
      }
      since_answer.restart();
      land_the_ended(queue);
    }
  }

  void land_the_ended(const std::map<std::string, QueuedJob>& queue) {
    Words states;
    std::erase_if(waiting_, [&](TypeJobs& jobs) {
      const auto first =
          std::ranges::find_if(jobs.numbers(), [&](const std::string& n) { return queue.contains(n); });
      if (first == jobs.numbers().end()) {
        land(jobs);
        return true;
      }
      if (queue.at(*first).is_stuck) cancel_job(*first);
      states.push_back(fmt::format("{} (job {}) {}", jobs.type(), *first, queue.at(*first).state));
      return false;
    });
    if (!states.empty()) display_.show({.title = "fleet", .phase = boost::join(states, ", ")});
  }

  void land(TypeJobs& jobs) {
    display_.clear();
    for (const std::string& failure : jobs.failures()) report(jobs, failure, jobs.status());
    try {
      jobs.merge_results();
      jobs.tidy();
      std::cout << jobs.results() << std::flush;
    } catch (const Interrupted& signal) {  // the other types may still land
      report(jobs,
             fmt::format("interrupted before its trials were merged; give `autotune merge` the folders in {}",
                         jobs.home().string()),
             signal.exit_status());
    } catch (const Error& error) {
      report(jobs, error.what(), error.exit_status());
    }
  }

  /// Cancels the jobs, and keeps the trials of those that end soon.
  void abandon() try {
    for (const TypeJobs& jobs : waiting_)
      std::ranges::for_each(jobs.numbers().rbegin(), jobs.numbers().rend(), cancel_job);
    std::erase_if(waiting_, [](const TypeJobs& jobs) { return jobs.numbers().empty(); });
    constexpr double grace_seconds = 60;
    for (const Stopwatch waited; !waiting_.empty() && waited.seconds() < grace_seconds;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
      land_the_ended(queued_jobs());
    }
    publish_merged(arguments_.out());
  } catch (const Error& error) {
    print_error(error.what());
  }

  void report(const TypeJobs& jobs, const std::string& trouble, int status) {
    print_error(fmt::format("{} failed: {}", jobs.type(), trouble));
    status_ = std::max(status_, status);
  }

  const Arguments& arguments_;
  EventLoop loop_{0};  ///< the jobs must be cancelled, however long a signal waits for that
  ProgressDisplay display_;
  std::list<TypeJobs> waiting_;
  int status_ = 0;
};

}  // namespace

int fleet_command(const Arguments& arguments) {
  const Words types = gpu_types(arguments);
  check_sbatch_options(arguments);
  const ChildRuns runs(arguments);
  const fs::path out = arguments.out();
  const fs::path nights = fs::weakly_canonical(fs::absolute(out)) / "trials/fleet";
  const fs::path night =
      nights / fmt::format("{:%Y%m%dT%H%M%SZ}-{}", fmt::gmtime(std::time(nullptr)), getpid());
  std::list<TypeJobs> jobs;
  for (const std::string& type : types) jobs.emplace_back(arguments, runs, type, night);
  if (arguments.has("dry-run")) {
    for (const TypeJobs& type : jobs) std::cout << type.listing();
    return 0;
  }

  const FileLock one_fleet(trials_folder(out) / "fleet.lock", [] {
    throw MachineError("another `autotune fleet` is at work on this output folder; wait for it, or end it");
  });
  forget_old_nights(nights);
  const int status = Fleet(arguments).run(std::move(jobs));
  std::cout << publish_merged(out);
  return status;
}

}  // namespace autotune
