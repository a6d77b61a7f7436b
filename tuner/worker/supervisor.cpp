#include "worker/supervisor.hpp"

#include <fmt/core.h>

#include <csignal>
#include <utility>

#include "base/error.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"

namespace autotune {
namespace {

constexpr double worker_start_seconds = 120;

double seconds_allowed(const Deadlines& deadlines, const Running& running) {
  if (running.launches == 0) return deadlines.setup_seconds;
  return deadlines.slack_seconds + running.launches * deadlines.launch_seconds +
         (running.with_reference ? deadlines.setup_seconds : 0);
}

/// The driver's error code does not say which assertion failed, but what it prints does.
std::string failed_assertion(const std::string& printed) {
  for (const std::string_view line : lines_of(printed)) {
    if (line.find("Assertion") != std::string::npos && line.find("block: [") != std::string::npos)
      return fmt::format(": {}", line);
  }
  return {};
}

}  // namespace

Supervisor::Supervisor(EventLoop& loop, int device) : loop_(loop), device_(device) { start(); }

const GpuInfo& Supervisor::gpu_info() {
  while (!gpu_info_) loop_.wait();
  return *gpu_info_;
}

void Supervisor::start() {
  // The old worker must be gone first: a GPU in exclusive mode takes one context.
  child_.reset();
  child_ = std::make_unique<Child>(loop_, "autotune-worker", std::vector{std::to_string(device_)},
                                   Child::Handlers{[this](const std::string& bytes) { on_message(bytes); },
                                                   [this](const Ending& ending) { on_end(ending); }});
  has_worker_started_ = false;
  running_ = {};
  sent_.clear();
  child_->expect_message_within(worker_start_seconds);
  for (const Job& job : jobs_) send(job);
}

void Supervisor::submit(Job job) {
  if (!child_) start();
  send(job);
  jobs_.push_back(std::move(job));
  if (jobs_.size() == 1) arm_deadline();
}

void Supervisor::abandon() {
  if (!jobs_.empty()) child_.reset();
  jobs_.clear();
}

void Supervisor::dismiss() {
  if (!child_) return;
  is_quitting_ = true;
  child_->send(encode_request(Quit{}));
  child_->expect_message_within(worker_start_seconds);
  while (child_) loop_.wait();
  is_quitting_ = false;
}

void Supervisor::send(const Job& job) {
  for (const Prerequisite& prerequisite : job.prerequisites) {
    if (const auto held = sent_.find(prerequisite.id); held != sent_.end()) {
      held->second = prerequisite.owner;
      continue;
    }
    std::erase_if(sent_, [&](const auto& entry) {
      if (entry.second.expired()) child_->send(encode_request(Forget{entry.first}));
      return entry.second.expired();
    });
    child_->send(encode_request(prerequisite.request()));
    sent_[prerequisite.id] = prerequisite.owner;
  }
  child_->send(encode_request(job.measure));
}

void Supervisor::arm_deadline() {
  if (!has_worker_started_ || jobs_.empty()) return;
  child_->expect_message_within(seconds_allowed(jobs_.front().deadlines, running_));
}

void Supervisor::on_message(const std::string& bytes) {
  const auto on_started = [&](const GpuInfo& gpu_info) {
    if (gpu_info_ && gpu_info_->card != gpu_info.card)
      throw MachineError("another GPU has taken the place of the one being tuned");
    gpu_info_ = gpu_info;
    has_worker_started_ = true;
  };
  std::visit(Overloaded{on_started, [&](const Running& running) { running_ = running; },
                        [&](const Measured& measured) {
                          busy_seconds_ += measured.busy_seconds;
                          finish_first(measured.outcome, measured.worker_is_lost);
                        },
                        [&](const WorkerFailure& failure) {
                          child_.reset();
                          throw MachineError(failure.message);
                        }},
             decode_reply(bytes));
  arm_deadline();
}

void Supervisor::on_end(const Ending& ending) {
  if (is_quitting_) {
    child_.reset();
    return;
  }
  const auto give_up = [&] {
    const std::string output = std::exchange(child_, nullptr)->take_output();
    return MachineError(fmt::format("the GPU worker {}, repeatedly\n{}", ending.text(), output));
  };
  if (!has_worker_started_ || jobs_.empty()) {
    if (++failed_starts_ > 3) throw give_up();
    start();
    return;
  }
  Outcome outcome{.setup_failed = running_.launches == 0};
  // A worker reports a faulting kernel itself, and uses the CPU while it waits for a hanging one. Any other
  // way of ending may not be the variant's fault, so the job gets a second try.
  if ((!ending.timed_out || ending.was_idle) && !std::exchange(jobs_.front().has_killed_a_worker, true)) {
    start();
    return;
  }
  if (ending.timed_out) {
    outcome.status = Status::timeout;
    outcome.cause = fmt::format("still running after {:.1f} s; `measure.timeout` sets the limit",
                                seconds_allowed(jobs_.front().deadlines, running_));
  } else if (ending.signal == SIGKILL || ending.signal == SIGTERM) {
    throw give_up();
  } else {
    outcome.status = Status::crash;
    outcome.cause = "the GPU worker " + ending.text();
  }
  finish_first(outcome, true);
}

void Supervisor::finish_first(const Outcome& outcome, bool worker_is_lost) {
  const Job job = std::move(jobs_.at(0));
  jobs_.pop_front();
  running_ = {};
  failed_starts_ = 0;
  const std::string printed = child_->take_output();
  std::deque<Job> returned;
  if (worker_is_lost) {
    returned = std::exchange(jobs_, {});
    start();
  }
  Outcome explained = outcome;
  if (outcome.status == Status::crash) explained.cause += failed_assertion(printed);
  job.done(explained, printed);
  for (const Job& other : returned) other.done(std::nullopt, {});
}

}  // namespace autotune
