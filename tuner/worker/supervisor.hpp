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

/// How long each part of a job may take before the worker counts as hung.
struct Deadlines {
  double setup_seconds = 0;   ///< for the buffers and the reference
  double slack_seconds = 0;   ///< for each group of launches
  double launch_seconds = 0;  ///< added for each launch in the group
};

/// A request for the worker, with what must be sent before it, and where its outcome goes.
struct Job {
  Measure measure;
  std::vector<Prerequisite> prerequisites;
  Deadlines deadlines;
  bool has_killed_a_worker = false;
  /// Receives the outcome and what the worker printed meanwhile. There is no outcome if an earlier job killed
  /// the worker; the caller may then submit this job again.
  std::function<void(std::optional<Outcome>, const std::string& printed)> done;
};

/// Runs a GPU worker process and sends it jobs. If the worker dies or hangs, the job that caused it gets a
/// `crash` or `timeout` outcome, and a new worker is started.
class Supervisor {
 public:
  Supervisor(EventLoop& loop, int device);

  /// Waits for the first worker to start. Throws MachineError if there is no usable GPU.
  const GpuInfo& gpu_info();

  int device() const { return device_; }

  /// A few jobs wait in the worker, so that the GPU does not wait for `autotune`.
  bool has_room() const { return jobs_.size() < 8; }
  void submit(Job job);
  /// Drops all jobs without calling them back.
  void abandon();
  /// Asks an idle worker to exit, and waits for it. If it were killed, a tool such as ncu would report a
  /// failure.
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
  bool has_worker_started_ = false;
  bool is_quitting_ = false;
  int failed_starts_ = 0;
  std::map<std::string, std::weak_ptr<const void>> sent_;
  std::deque<Job> jobs_;
  double busy_seconds_ = 0;
  Running running_;  ///< of the first job; no launches during its set-up
};

}  // namespace autotune
