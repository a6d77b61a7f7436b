#include "measure/measurement_queue.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "measure/failure_text.hpp"
#include "selection/nearby_sizes.hpp"
#include "space/resolve.hpp"
#include "trial/statistics.hpp"

namespace autotune {
namespace {

Prerequisite prerequisite_of(const CompilePool::Result& code) {
  const std::shared_ptr<const Binary>& binary = code->binary;
  return {binary->hash, binary, [binary] { return AddBinary{binary->hash, binary->cubin}; }};
}

/// Whether a size that is much larger when tuned has shrunk to a few elements.
bool is_tiny(const Space& space, const Size& size) {
  for (size_t d = 0; d < size.size(); ++d) {
    const auto is_larger = [&](const Size& tuned) { return tuned[d] / 4 >= size[d]; };
    if (size[d] >= 0 && size[d] < 16 && std::ranges::any_of(space.sizes, is_larger)) return true;
  }
  return false;
}

}  // namespace

std::string disturbance_among(const std::vector<Result>& results) {
  for (const Result& result : results) {
    if (result.outcome && !result.outcome->disturbance.empty()) return result.outcome->disturbance;
  }
  return {};
}

MeasurementQueue::MeasurementQueue(ProcessPools& pools, const Space& space, const Config& default_config)
    : pools_(pools),
      space_(space),
      target_{space, pools.gpu.gpu_info().device, default_config},
      space_compiler_(pools.compilers, space, pools.gpu.gpu_info().device, default_config) {}

MeasurementQueue::SizeState& MeasurementQueue::state_at(const Size& size) {
  const auto [entry, is_new] = size_states_.try_emplace(size);
  if (is_new) entry->second.is_tuned = space_.is_tuned(size);
  return entry->second;
}

std::optional<std::string> MeasurementQueue::limit_in_the_way(const Config& config, const Size& size) const
    try {
  const Device& device = target_.device;
  for (const KernelCall& call : resolve_launch(space_, config, size, device).calls) {
    if (auto limit = exceeded_limit(call.geometry, device)) return limit;
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;  // start() knows what to make of it
}

void MeasurementQueue::compile_ahead(const std::vector<Config>& configs, std::optional<Compiler> compiler,
                                     int virtual_architecture) {
  for (const Config& config : configs) {
    if (std::ranges::any_of(space_.sizes, [&](const Size& size) { return !limit_in_the_way(config, size); }))
      space_compiler_.request(
          space_compiler_.program(config, compiler.value_or(space_compiler_.compiler_of(config)),
                                  virtual_architecture),
          [](const CompilePool::Result& /*code*/) {});
  }
}

void MeasurementQueue::submit(const Experiment& experiment) {
  ++outstanding_;
  const size_t number = submitted_++;
  if (const auto limit = limit_in_the_way(experiment.config, experiment.size)) {
    finish({experiment, nullptr, number}, Outcome{.status = Status::over_limit, .cause = *limit});
    return;
  }
  if (experiment.code) {
    state_at(experiment.size).ready.push_back({experiment, experiment.code, number});
    return;
  }
  const Compiler compiler =
      experiment.is_for_comparison ? Compiler::nvrtc : space_compiler_.compiler_of(experiment.config);
  space_compiler_.request(
      space_compiler_.program(experiment.config, compiler, experiment.virtual_architecture),
      [this, experiment, number](const CompilePool::Result& code) {
        if (number < cancelled_below_) return;
        Pending pending{experiment, code, number};
        if (code->status == Status::ok) {
          state_at(experiment.size).ready.push_back(std::move(pending));
        } else {
          finish(pending,
                 Outcome{.status = code->status,
                         .cause = code->cause,
                         .disturbance = code->may_pass ? "it may compile another time" : ""},
                 code->log);
        }
      });
}

void MeasurementQueue::wait_while(const std::function<bool()>& goes_on,
                                  const std::function<void(const Result&)>& take) {
  while (goes_on()) {
    space_compiler_.dispatch();
    feed_gpu();
    // With nothing outstanding, no event of the loop's will end the wait.
    const double longest_seconds = outstanding_ > 0 ? 0.1 : 0.001;
    pools_.loop.wait(results_.empty() ? longest_seconds : 0);
    feed_gpu();
    outstanding_ -= results_.size();
    const std::vector<Result> results = std::exchange(results_, {});
    if (watcher_) watcher_(results);
    for (const Result& result : results) take(result);
  }
}

std::vector<Result> MeasurementQueue::run(const std::vector<Experiment>& experiments) {
  for (const Experiment& experiment : experiments) submit(experiment);
  std::vector<Result> results;
  wait_while([&] { return outstanding_ > 0; },
             [&](const Result& result) { require_working_setup(results.emplace_back(result)); });
  return results;
}

void MeasurementQueue::require_working_setup(const Result& result) const {
  if (result.outcome && result.outcome->setup_failed && space_.is_tuned(result.size))
    throw_setup_failure(space_, result.size, *result.outcome);
}

double MeasurementQueue::compile_seconds() const {
  const size_t programs = pools_.compilers.programs_compiled() - programs_before_;
  if (programs == 0) return 0;
  return (pools_.compilers.seconds_on_programs() - compile_seconds_before_) / static_cast<double>(programs);
}

std::optional<std::pair<Experiment, Outcome>> MeasurementQueue::first_failure(
    const std::vector<Experiment>& experiments) {
  const size_t first = submitted_;
  stops_at_failure_ = true;
  for (const Experiment& experiment : experiments) submit(experiment);
  std::optional<std::pair<Experiment, Outcome>> failure;
  wait_while([&] { return outstanding_ > 0 && !failure; },
             [&](const Result& result) {
               if (failure || !result.outcome) return;
               if (result.outcome->setup_failed || result.outcome->out_of_memory)
                 throw_setup_failure(space_, result.size, *result.outcome);
               if (result.is_failure())
                 failure.emplace(experiments.at(result.number - first), *result.outcome);
             });
  stops_at_failure_ = false;
  drop_experiments();
  return failure;
}

Result MeasurementQueue::run_alone(const Experiment& experiment) {
  submit(experiment);
  std::optional<Result> answer;
  wait_while([&] { return !answer; }, [&](const Result& result) { answer = result; });
  return answer.value();
}

std::vector<WorkerRequest> MeasurementQueue::plain_requests(const Config& config, const Size& size) try {
  const CompilePool::Result code =
      space_compiler_.compile({space_compiler_.program(config, space_compiler_.compiler_of(config))}).front();
  if (!code->is_ok()) return {};
  const Job job = job_for(state_at(size), {{config, size, {.purpose = Purpose::plain}}, code});
  std::vector<WorkerRequest> requests;
  requests.reserve(job.prerequisites.size() + 1);
  for (const Prerequisite& needed : job.prerequisites) requests.push_back(needed.request());
  requests.emplace_back(job.measure);
  return requests;
} catch (const InputError&) {
  return {};
}

void MeasurementQueue::release(const Size& size) {
  const auto released = size_states_.extract(size);
  if (released.empty() || !space_.is_measured(size)) return;
  SizeState& state = state_at(size);
  state.default_us = released.mapped().default_us;
  state.setup_seconds = released.mapped().setup_seconds;
}

void MeasurementQueue::cancel() {
  pools_.compilers.cancel();
  drop_experiments();
}

void MeasurementQueue::drop_experiments() {
  cancelled_below_ = submitted_;
  for (auto& [size, state] : size_states_) state.ready.clear();
  results_.clear();
  outstanding_ = 0;
}

void MeasurementQueue::feed_gpu() {
  // The next experiments would most likely crash the new worker too.
  if (stops_at_failure_ && std::ranges::any_of(results_, &Result::is_failure)) return;
  while (pools_.gpu.has_room()) {
    SizeState* state = next_size_state();
    if (state == nullptr) return;
    const Pending pending = std::move(state->ready.front());
    state->ready.pop_front();
    start(*state, pending);
  }
}

// The oldest experiment goes first, but several in a row are taken from one size. If the GPU cannot hold the
// buffers of all sizes, each change of size costs a new set-up.
MeasurementQueue::SizeState* MeasurementQueue::next_size_state() {
  constexpr int turns = 64;
  if (!current_size_ || state_at(*current_size_).ready.empty() || ++turns_at_current_size_ >= turns) {
    const auto oldest = std::ranges::min_element(size_states_, {}, [](const auto& entry) {
      return entry.second.ready.empty() ? SIZE_MAX : entry.second.ready.front().number;
    });
    if (oldest == size_states_.end() || oldest->second.ready.empty()) return nullptr;
    current_size_ = oldest->first;
    turns_at_current_size_ = 0;
  }
  return &state_at(*current_size_);
}

void MeasurementQueue::start(SizeState& state, const Pending& pending) try {
  if (disqualified_.contains(pending.experiment.config) || state.setup_failure) {
    finish(pending, state.setup_failure);
    return;
  }
  pools_.gpu.submit(job_for(state, pending));
} catch (const InputError&) {
  if (state.is_tuned) throw;
  finish(pending, std::nullopt);
}

std::string MeasurementQueue::link_with_prerequisites(const Size& size, const CompilePool::Result& code,
                                                      Launch& launch,
                                                      std::vector<Prerequisite>& prerequisites) {
  SizeState& state = state_at(size);
  if (!state.workload) prepare_workload(state, size);
  link_launch(launch, *code);
  std::ranges::transform(state.workload_code, std::back_inserter(prerequisites), prerequisite_of);
  prerequisites.push_back(prerequisite_of(code));
  prerequisites.push_back(
      {state.workload->id, state.workload, [workload = state.workload] { return *workload; }});
  return state.workload->id;
}

Job MeasurementQueue::job_for(SizeState& state, const Pending& pending) {
  const Experiment& experiment = pending.experiment;
  const Device& device = target_.device;
  Job job{.measure = {
              {}, resolve_launch(space_, experiment.config, experiment.size, device), experiment.sampling}};
  job.measure.workload =
      link_with_prerequisites(experiment.size, pending.code, job.measure.launch, job.prerequisites);
  for (size_t i = 0; i < experiment.positions.size(); ++i)
    job.measure.launch.allocations.at(i).position = experiment.positions[i];
  if (cuts_loop_short(state)) job.measure.launch.loop->limit = 1;
  job.deadlines = deadlines_at(state, experiment.size);
  if (const std::optional<EarlierLaunch>& earlier = experiment.after) {
    Predecessor& after =
        job.measure.after.emplace(Predecessor{{},
                                              resolve_launch(space_, earlier->config, earlier->size, device),
                                              earlier->scratch,
                                              earlier->leaves_variables});
    after.workload = link_with_prerequisites(earlier->size, earlier->code, after.launch, job.prerequisites);
    job.deadlines.setup_seconds += deadlines_at(state_at(earlier->size), earlier->size).setup_seconds;
  }
  if (experiment.sampling.purpose == Purpose::plain) {
    // No deadlines: a profiler or sanitizer can slow a launch by any factor, and a debugger can pause it.
    constexpr double never = std::numeric_limits<double>::infinity();
    job.deadlines = {.setup_seconds = never, .slack_seconds = never};
  }
  if (experiment.may_give_up) job.measure.sampling.give_up_us = state.give_up_us;
  job.done = [this, pending](const std::optional<Outcome>& outcome, const std::string& printed) {
    if (pending.number < cancelled_below_) return;
    SizeState& home = state_at(pending.experiment.size);
    if (!outcome) {
      home.ready.push_front(pending);
      return;
    }
    learn_from(home, pending, *outcome);
    finish(pending, outcome, printed);
  };
  return job;
}

void MeasurementQueue::prepare_workload(SizeState& state, const Size& size) {
  static size_t workloads_made = 0;
  const Device& device = target_.device;
  Workload workload = resolve_workload(space_, target_.default_config, size, device);
  const bool knows_coverage = workload.reference && !cuts_loop_short(state);
  if (state.huge) {
    if (!state.huge->compares) workload.reference = workload.checker = std::nullopt;
    workload.size_kind = SizeKind::huge;
  } else if (!space_.is_measured(size) && is_tiny(space_, size)) {
    workload.size_kind = SizeKind::tiny;
  }
  require_launchable_helpers(space_, workload, size, device);
  if (can_run(space_, target_.default_config, size, device))
    workload.default_variant = resolve_launch(space_, target_.default_config, size, device);
  state.workload_code = space_compiler_.link(workload);
  // If the reference fills a whole output at the tuned sizes, it must do so at this one too. A gap would mean
  // that it has dropped a partial tile.
  for (size_t i = 0; i < workload.buffers.size() && !state.is_tuned; ++i) {
    workload.buffers[i].coverage =
        knows_coverage && fully_written_buffers_[i] ? Coverage::all : Coverage::any;
    workload.buffers[i].tuned_scale = least_scales_[i];
  }
  state.workload =
      std::make_shared<const AddWorkload>(AddWorkload{std::to_string(++workloads_made), std::move(workload)});
}

Deadlines MeasurementQueue::deadlines_at(const SizeState& state, const Size& size) const {
  constexpr double first_launch_seconds = 30;
  constexpr double slowest_against_default = 100;
  constexpr double sorting_passes = 20;
  if (const std::optional<Huge>& huge = state.huge)
    return {.setup_seconds = 3 + 3 * huge->seconds, .slack_seconds = 2, .launch_seconds = 3 * huge->seconds};
  // For a size that has not been timed, the cost is taken to grow as the square of the volume at most.
  double default_us = state.default_us;
  double growth = 1;
  if (default_us == 0) {
    double largest_volume = 1;
    for (const auto& [other_size, other] : size_states_) {
      default_us = std::max(default_us, other.default_us);
      if (other.default_us > 0) largest_volume = std::max(largest_volume, volume_of(other_size));
    }
    growth = std::pow(std::max(1.0, volume_of(size) / largest_volume), 2);
  }
  const bool is_first = default_us == 0 || (state.is_tuned && state.default_us == 0);
  const std::optional<double> stated = space_.measure.timeout_seconds;
  const double launch_seconds =
      stated.value_or(is_first ? first_launch_seconds : slowest_against_default * growth * default_us / 1e6);

  double bytes = 0;
  for (const Buffer& buffer : state.workload->workload.buffers)
    bytes += static_cast<double>(buffer.bytes()) * (buffer.is_unordered ? sorting_passes : 1);
  const double checking_seconds = bytes / 20e9;
  return {.setup_seconds = 4 * stated.value_or(0) +
                           (is_first ? 4 * first_launch_seconds : 5 + 10 * growth * slowest_setup_seconds_),
          .slack_seconds = stated ? 0.5 : 2,
          .launch_seconds = launch_seconds + checking_seconds};
}

void MeasurementQueue::learn_from(SizeState& state, const Pending& pending, const Outcome& outcome) {
  const Experiment& experiment = pending.experiment;
  const Purpose purpose = experiment.sampling.purpose;
  if (purpose != Purpose::measure && purpose != Purpose::stress) return;
  if (experiment.is_probe && !(outcome.setup_failed && state.huge)) return;
  if (outcome.setup_failed) {
    state.setup_failure = outcome;
  } else if (disqualifies(outcome.status)) {
    disqualified_.insert(pending.experiment.config);
  }
  if (outcome.status != Status::ok || purpose != Purpose::measure ||
      experiment.config != target_.default_config || !space_.is_measured(experiment.size))
    return;
  state.setup_seconds = outcome.setup_seconds;
  if (state.default_us == 0) state.default_us = estimate(outcome.samples_us).time_us;
  if (!state.is_tuned) return;
  for (size_t i = 0; i < outcome.scales.size(); ++i) {
    double& least = least_scales_[i];
    if (least == 0 || (outcome.scales[i] > 0 && outcome.scales[i] < least)) least = outcome.scales[i];
  }
  slowest_setup_seconds_ = std::max(slowest_setup_seconds_, outcome.setup_seconds);
  for (size_t i = 0; i < outcome.unwritten.size(); ++i) {
    fully_written_buffers_.try_emplace(i, true).first->second &= outcome.unwritten[i] == 0;
  }
}

void MeasurementQueue::finish(const Pending& pending, std::optional<Outcome> outcome,
                              const std::string& printed) {
  if (outcome && outcome->out_of_memory) outcome->disturbance = "the GPU was short of memory";
  results_.push_back({pending.experiment.config, pending.experiment.size, std::move(outcome), pending.code,
                      printed, pending.experiment.virtual_architecture, pending.number});
}

}  // namespace autotune
