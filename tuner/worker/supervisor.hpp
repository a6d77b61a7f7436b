#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "base/child.hpp"
#include "worker/protocol.hpp"

namespace autotune {

/// A binary or workload that a job needs. A worker keeps its copy for as long as `owner` lives.
struct Prerequisite {
  std::string id;
  std::weak_ptr<const void> owner;
  std::function<WorkerRequest()> request;
};

struct Deadlines {
  double setup_seconds = 0;   ///< for the buffers and the reference
  double slack_seconds = 0;   ///< for any stretch of launches,
  double launch_seconds = 0;  ///< and this more for each launch in it
};

struct Job {
  Measure measure;
  std::vector<Prerequisite> prerequisites;
  Deadlines deadlines;
  bool has_killed_a_worker = false;
  /// Gets the outcome and what the worker printed meanwhile. No outcome means that the worker was lost over
  /// an earlier job, and that this one is to be submitted again if it is still wanted.
  std::function<void(std::optional<Outcome>, const std::string& printed)> done;
};

/// Keeps a GPU worker alive and fed, and turns its death or silence into the outcome of the job to blame.
class Supervisor {
 public:
  Supervisor(EventLoop& loop, int device);

  /// Waits for the first worker to start. Throws MachineError if there is no usable GPU.
  const GpuInfo& gpu_info();

  int device() const { return device_; }

  /// A few jobs wait in the worker, so that the GPU does not wait for the coordinator.
  bool has_room() const { return jobs_.size() < 8; }
  void submit(Job job);
  /// Drops all jobs without calling them back.
  void abandon();
  /// Lets an idle worker end by itself. A tool that watches it would take its being killed for a failure.
  void dismiss();

  /// The time that workers have spent on the jobs they finished.
  double busy_seconds() const { return busy_seconds_; }

 private:
  void start();
  void send(const Job& job);
  void arm_deadline();
  void on_message(const std::string& bytes);
  void on_end(const Ending& ending);
  void finish_first(const Outcome& outcome, bool worker_is_lost);

  EventLoop& loop_;
  int device_;
  std::optional<GpuInfo> gpu_info_;
  std::unique_ptr<Child> child_;
  bool child_has_greeted_ = false;
  bool is_dismissed_ = false;
  int idle_deaths_ = 0;
  std::map<std::string, std::weak_ptr<const void>> sent_;
  std::deque<Job> jobs_;
  double busy_seconds_ = 0;
  Running running_;  ///< of the first job; no launches during its set-up
};

}  // namespace autotune
