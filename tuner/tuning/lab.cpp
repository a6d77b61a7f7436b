#include "tuning/lab.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "space/resolve.hpp"
#include "trial/statistics.hpp"
#include "tuning/failure_text.hpp"
#include "tuning/nearby_sizes.hpp"

namespace autotune {
namespace {

Supply supply_of(const CompilePool::Result& code) {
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

Lab::Lab(Rig& rig, const Space& space, const Config& default_config)
    : rig_(rig),
      space_(space),
      default_(default_config),
      workshop_(rig.compilers, space, rig.gpu.hello().device, default_config) {}

Lab::Station& Lab::station_at(const Size& size) {
  const auto [entry, is_new] = stations_.try_emplace(size);
  if (is_new) entry->second.is_tuned = space_.is_tuned(size);
  return entry->second;
}

std::optional<std::string> Lab::limit_in_the_way(const Config& config, const Size& size) const try {
  const Device& device = rig_.gpu.hello().device;
  for (const KernelCall& call : resolve_launch(space_, config, size, device).calls) {
    if (auto limit = exceeded_limit(call.geometry, device)) return limit;
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;  // start() knows what to make of it
}

void Lab::compile_ahead(const std::vector<Config>& configs, std::optional<Compiler> compiler,
                        int virtual_architecture) {
  for (const Config& config : configs) {
    if (std::ranges::any_of(space_.sizes, [&](const Size& size) { return !limit_in_the_way(config, size); }))
      workshop_.request(
          workshop_.program(config, compiler.value_or(workshop_.compiler_of(config)), virtual_architecture),
          [](const CompilePool::Result& /*code*/) {});
  }
}

void Lab::submit(const Experiment& experiment) {
  ++outstanding_;
  const size_t number = submitted_++;
  if (const auto limit = limit_in_the_way(experiment.config, experiment.size)) {
    finish({experiment, nullptr, number}, Outcome{.status = Status::over_limit, .cause = *limit});
    return;
  }
  const Compiler compiler =
      experiment.is_for_comparison ? Compiler::nvrtc : workshop_.compiler_of(experiment.config);
  workshop_.request(workshop_.program(experiment.config, compiler, experiment.virtual_architecture),
                    [this, experiment, number](const CompilePool::Result& code) {
                      if (number < cancelled_below_) return;
                      Pending pending{experiment, code, number};
                      if (code->status == Status::ok) {
                        station_at(experiment.size).ready.push_back(std::move(pending));
                      } else {
                        finish(pending,
                               Outcome{.status = code->status,
                                       .cause = code->cause,
                                       .disturbance = code->may_pass ? "it may compile another time" : ""},
                               code->log);
                      }
                    });
}

std::vector<Result> Lab::poll() {
  workshop_.dispatch();
  feed_gpu();
  rig_.loop.wait(results_.empty() && outstanding_ > 0 ? 0.1 : 0);
  feed_gpu();
  outstanding_ -= results_.size();
  return std::exchange(results_, {});
}

std::optional<std::pair<Experiment, Outcome>> Lab::first_failure(const std::vector<Experiment>& experiments) {
  const size_t first = submitted_;
  stops_at_failure_ = true;
  for (const Experiment& experiment : experiments) submit(experiment);
  std::optional<std::pair<Experiment, Outcome>> failure;
  while (outstanding_ > 0 && !failure) {
    for (const Result& result : poll()) {
      if (result.is_failure() && !failure)
        failure.emplace(experiments.at(result.number - first), *result.outcome);
    }
  }
  stops_at_failure_ = false;
  drop_experiments();
  return failure;
}

Result Lab::run_alone(const Experiment& experiment) {
  submit(experiment);
  std::vector<Result> results;
  while (results.empty()) results = poll();
  return results.front();
}

std::vector<WorkerRequest> Lab::plain_requests(const Config& config, const Size& size) try {
  const CompilePool::Result code =
      workshop_.compile({workshop_.program(config, workshop_.compiler_of(config))}).front();
  if (!code->is_ok()) return {};
  const Job job = job_for(station_at(size), {{config, size, {.purpose = Purpose::plain}}, code});
  std::vector<WorkerRequest> requests;
  requests.reserve(job.supplies.size() + 1);
  for (const Supply& needed : job.supplies) requests.push_back(needed.request());
  requests.emplace_back(job.measure);
  return requests;
} catch (const InputError&) {
  return {};
}

void Lab::cancel() {
  rig_.compilers.cancel();
  drop_experiments();
}

void Lab::drop_experiments() {
  cancelled_below_ = submitted_;
  for (auto& [size, station] : stations_) station.ready.clear();
  results_.clear();
  outstanding_ = 0;
}

void Lab::feed_gpu() {
  // The next experiments would most likely crash the new worker too.
  if (stops_at_failure_ && std::ranges::any_of(results_, &Result::is_failure)) return;
  while (rig_.gpu.has_room()) {
    Station* station = next_station();
    if (station == nullptr) return;
    const Pending pending = std::move(station->ready.front());
    station->ready.pop_front();
    start(*station, pending);
  }
}

// The oldest first, but several turns at one size: when the GPU cannot hold all sizes, a change costs a
// set-up.
Lab::Station* Lab::next_station() {
  constexpr int turns = 64;
  if (!current_size_ || station_at(*current_size_).ready.empty() || ++turns_at_current_size_ >= turns) {
    const auto oldest = std::ranges::min_element(stations_, {}, [](const auto& entry) {
      return entry.second.ready.empty() ? SIZE_MAX : entry.second.ready.front().number;
    });
    if (oldest == stations_.end() || oldest->second.ready.empty()) return nullptr;
    current_size_ = oldest->first;
    turns_at_current_size_ = 0;
  }
  return &station_at(*current_size_);
}

void Lab::start(Station& station, const Pending& pending) try {
  if (disqualified_.contains(pending.experiment.config) || station.setup_failure) {
    finish(pending, station.setup_failure);
    return;
  }
  rig_.gpu.submit(job_for(station, pending));
} catch (const InputError&) {
  if (station.is_tuned) throw;
  finish(pending, std::nullopt);
}

std::string Lab::supply(const Size& size, const CompilePool::Result& code, Launch& launch,
                        std::vector<Supply>& supplies) {
  Station& station = station_at(size);
  if (!station.workload) prepare_workload(station, size);
  link_launch(launch, *code);
  std::ranges::transform(station.workload_code, std::back_inserter(supplies), supply_of);
  supplies.push_back(supply_of(code));
  supplies.push_back(
      {station.workload->id, station.workload, [workload = station.workload] { return *workload; }});
  return station.workload->id;
}

Job Lab::job_for(Station& station, const Pending& pending) {
  const Experiment& experiment = pending.experiment;
  const Device& device = rig_.gpu.hello().device;
  Job job{.measure = {
              {}, resolve_launch(space_, experiment.config, experiment.size, device), experiment.sampling}};
  job.measure.workload = supply(experiment.size, pending.code, job.measure.launch, job.supplies);
  for (size_t i = 0; i < experiment.positions.size(); ++i)
    job.measure.launch.allocations.at(i).position = experiment.positions[i];
  if (cuts_loop_short(station)) job.measure.launch.loop->limit = 1;
  job.deadlines = deadlines_at(station, experiment.size);
  if (const std::optional<EarlierLaunch>& earlier = experiment.after) {
    Predecessor& after = job.measure.after.emplace(
        Predecessor{{}, resolve_launch(space_, earlier->config, earlier->size, device), earlier->scratch});
    after.workload = supply(earlier->size, earlier->code, after.launch, job.supplies);
    job.deadlines.setup_seconds += deadlines_at(station_at(earlier->size), earlier->size).setup_seconds;
  }
  if (experiment.sampling.purpose == Purpose::plain) {
    // A tool can slow a launch any number of times, or stop in it.
    constexpr double never = std::numeric_limits<double>::infinity();
    job.deadlines = {.setup_seconds = never, .slack_seconds = never};
  }
  if (experiment.may_give_up) job.measure.sampling.give_up_us = station.give_up_us;
  job.done = [this, pending](const std::optional<Outcome>& outcome, const std::string& printed) {
    if (pending.number < cancelled_below_) return;
    Station& home = station_at(pending.experiment.size);
    if (!outcome) {
      home.ready.push_front(pending);
      return;
    }
    learn_from(home, pending, *outcome);
    finish(pending, outcome, printed);
  };
  return job;
}

void Lab::prepare_workload(Station& station, const Size& size) {
  static size_t workloads_made = 0;
  const Device& device = rig_.gpu.hello().device;
  Workload workload = resolve_workload(space_, default_, size, device);
  const bool knows_coverage = workload.reference && !cuts_loop_short(station);
  if (station.huge) {
    if (!station.huge->compares) workload.reference = workload.checker = std::nullopt;
    workload.size_kind = SizeKind::huge;
  } else if (!station.is_tuned && is_tiny(space_, size)) {
    workload.size_kind = SizeKind::tiny;
  }
  require_launchable_helpers(space_, workload, size, device);
  if (can_run(space_, default_, size, device))
    workload.default_variant = resolve_launch(space_, default_, size, device);
  station.workload_code = workshop_.link(workload);
  // Elsewhere than at the tuned sizes, a reference that leaves a gap where it had none has dropped a ragged
  // end.
  for (size_t i = 0; i < workload.buffers.size() && !station.is_tuned; ++i) {
    workload.buffers[i].coverage =
        knows_coverage && fully_written_buffers_[i] ? Coverage::all : Coverage::any;
    workload.buffers[i].tuned_scale = least_scales_[i];
  }
  station.workload =
      std::make_shared<const AddWorkload>(AddWorkload{std::to_string(++workloads_made), std::move(workload)});
}

Deadlines Lab::deadlines_at(const Station& station, const Size& size) const {
  constexpr double first_launch_seconds = 30;
  constexpr double slowest_against_default = 100;
  constexpr double sorting_passes = 20;
  if (const std::optional<Huge>& huge = station.huge)
    return {.setup_seconds = 3 + 3 * huge->seconds, .slack_seconds = 2, .launch_seconds = 3 * huge->seconds};
  // For a size that has not been timed, the cost is taken to grow as the square of the volume at most.
  double default_us = station.default_us;
  double growth = 1;
  if (default_us == 0) {
    double largest_volume = 1;
    for (const auto& [other_size, other] : stations_) {
      default_us = std::max(default_us, other.default_us);
      if (other.default_us > 0) largest_volume = std::max(largest_volume, volume_of(other_size));
    }
    growth = std::pow(std::max(1.0, volume_of(size) / largest_volume), 2);
  }
  const bool is_first = default_us == 0 || (station.is_tuned && station.default_us == 0);
  const std::optional<double> stated = space_.measure.timeout_seconds;
  const double launch_seconds =
      stated.value_or(is_first ? first_launch_seconds : slowest_against_default * growth * default_us / 1e6);

  double bytes = 0;
  for (const Buffer& buffer : station.workload->workload.buffers)
    bytes += static_cast<double>(buffer.bytes()) * (buffer.is_unordered ? sorting_passes : 1);
  const double checking_seconds = bytes / 20e9;
  return {.setup_seconds = 4 * stated.value_or(0) +
                           (is_first ? 4 * first_launch_seconds : 5 + 10 * growth * slowest_setup_seconds_),
          .slack_seconds = stated ? 0.5 : 2,
          .launch_seconds = launch_seconds + checking_seconds};
}

void Lab::learn_from(Station& station, const Pending& pending, const Outcome& outcome) {
  const Experiment& experiment = pending.experiment;
  const Purpose purpose = experiment.sampling.purpose;
  if (purpose != Purpose::measure && purpose != Purpose::stress) return;
  if (experiment.is_probe && !(outcome.setup_failed && station.huge)) return;
  if (outcome.setup_failed) {
    station.setup_failure = outcome;
  } else if (disqualifies(outcome.status)) {
    disqualified_.insert(pending.experiment.config);
  }
  if (outcome.status != Status::ok || purpose != Purpose::measure || !station.is_tuned ||
      experiment.config != default_)
    return;
  station.setup_seconds = outcome.setup_seconds;
  for (size_t i = 0; i < outcome.scales.size(); ++i) {
    double& least = least_scales_[i];
    if (least == 0 || (outcome.scales[i] > 0 && outcome.scales[i] < least)) least = outcome.scales[i];
  }
  if (station.default_us == 0) station.default_us = estimate(outcome.samples_us).time_us;
  slowest_setup_seconds_ = std::max(slowest_setup_seconds_, outcome.setup_seconds);
  for (size_t i = 0; i < outcome.unwritten.size(); ++i) {
    fully_written_buffers_.try_emplace(i, true).first->second &= outcome.unwritten[i] == 0;
  }
}

void Lab::finish(const Pending& pending, std::optional<Outcome> outcome, const std::string& printed) {
  if (outcome && outcome->out_of_memory) outcome->disturbance = "the GPU was short of memory";
  results_.push_back({pending.experiment.config, pending.experiment.size, std::move(outcome), pending.code,
                      printed, pending.experiment.virtual_architecture, pending.number});
}

}  // namespace autotune
