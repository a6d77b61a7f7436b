#include "gpu/sampler.hpp"

#include "gpu/rounding.hpp"

namespace autotune {
namespace {

int samples_within_budget(const Sampling& sampling, double launch_us) {
  if (sampling.budget_us == 0) return sampling.samples;
  return static_cast<int>(
      std::min<double>(sampling.samples, std::max(2.0, sampling.budget_us / std::max(launch_us, 1.0))));
}

/// How many samples may be queued behind one Timer::Gate. If the driver's queue filled up, the host would
/// block and never open the gate.
int samples_per_gate(const Workload& workload, const Launch& launch, int launches_each) {
  constexpr size_t safe_commands = 160;
  return static_cast<int>(safe_commands / (3 + launches_each * launch.calls.size() +
                                           2 * workload.buffers.size() + 2 * launch.symbols.size()));
}

/// Queues one variant's samples, each with all that must come before and after it.
struct Launcher {
  Timer& timer;
  Problem& problem;
  const ReadyLaunch& ready;
  const Measure& request;
  std::unique_ptr<Run> run{};  ///< if null, a sample is one launch

  int launches_per_sample() const { return run ? run->length() + 1 : 1; }

  /// Returns the most that the host can have added to the sample, in microseconds; see Timer::time().
  double launch(std::optional<uint64_t> poison) const {
    problem.prepare(ready, poison);
    if (run) run->restore_inouts();
    if (request.sampling.timed && problem.workload().cold_l2) timer.evict_l2();
    if (run) run->queue_lead_in();
    const double host_us = timer.time([&] { run ? run->queue_timed_launches() : ready.routine.run(); });
    // In a loop, the host's time is part of what is measured.
    return ready.routine.can_be_gated() ? host_us : 0;
  }

  /// The samples since the last call, each as the time of one launch, less the overhead.
  std::vector<double> take_samples(const Timer::Overhead& overhead) const {
    const double overhead_us = run && run->is_graph() ? overhead.around_graph_us : overhead.around_launch_us;
    std::vector<double> samples_us = timer.take_samples();
    // The overhead is an average, and an empty grid takes no time, so the difference may be negative.
    for (double& sample_us : samples_us)
      sample_us = std::max(sample_us - overhead_us, sample_us / 10) / (run ? run->length() : 1);
    return samples_us;
  }

  void check(uint64_t poison) const {
    ready.routine.read_symbols();
    problem.check(ready, poison);
  }

  void repeat(int samples) const {
    const Sampling& sampling = request.sampling;
    const int per_gate = samples_per_gate(problem.workload(), request.launch, launches_per_sample());
    for (int left = samples; left > 0;) {
      if (left < samples) problem.stream().synchronize();
      std::optional<Timer::Gate> gate;
      if (sampling.timed && ready.routine.can_be_gated()) gate.emplace(timer);
      for (int held = std::max(per_gate, 1); held > 0 && left > 0; --held) {
        --left;
        // A finalist's last launch uses the same poison as its first, so that the hashes of their results can
        // be equal.
        const uint64_t poison = sampling.check_every_launch ? poisons.at(left % 2) : poisons[1];
        const bool is_checked = sampling.check_every_launch || left == 0;
        launch(is_checked ? std::optional(poison) : std::nullopt);
        if (!is_checked) continue;
        if (problem.has_long_checks()) {
          gate.reset();
          held = 0;
        }
        check(poison);
      }
    }
  }
};

}  // namespace

Outcome sample_variant(Timer& timer, RunMaker& runs, Problem& problem, const Measure& request,
                       const std::function<const ScratchCopy&()>& starting_state,
                       const WorkerBackend::Announce& announce) {
  const Sampling& sampling = request.sampling;
  Inspector& inspector = problem.inspector();
  Outcome outcome;
  const bool is_back_to_back = sampling.timed && problem.workload().back_to_back;
  const Timer::Overhead overhead = is_back_to_back ? timer.overhead() : Timer::Overhead{};
  int samples = 0;
  const auto attempt = [&] {
    const ReadyLaunch ready = problem.bind_launch(request.launch, starting_state());
    Launcher launcher{timer, problem, ready, request};
    // The first launch has no Timer::Gate: to make room for a new kernel's stack, the driver may wait for the
    // stream, which would deadlock.
    announce({1});
    inspector.clear();
    timer.discard_samples();
    const double host_us = launcher.launch(poisons[0]);
    launcher.check(poisons[0]);
    if (sampling.check_every_launch) inspector.hash_results(true);
    inspector.read();
    outcome.samples_us = launcher.take_samples(overhead);
    const double first_us = outcome.samples_us.front();
    const bool is_too_slow = sampling.give_up_us > 0 && first_us - host_us > sampling.give_up_us;
    const bool goes_on = !is_too_slow && !inspector.mismatch();
    if (goes_on && is_back_to_back && !sampling.check_every_launch) {
      launcher.run = runs.make(problem, request, first_us - host_us, outcome.obstacle_to_runs);
    }
    samples = goes_on ? samples_within_budget(sampling, first_us * launcher.launches_per_sample()) : 0;

    if (samples > 0) announce({samples * launcher.launches_per_sample()});
    launcher.repeat(samples);
    if (sampling.check_every_launch) inspector.hash_results(false);
    inspector.require_no_damage();
    if (samples > 0) outcome.samples_us = launcher.take_samples(overhead);
  };
  if (const std::optional<Mismatch> mismatch = find_mismatch(problem, attempt, announce)) {
    throw KernelFailure(Status::wrong_result, (samples > 0 ? "on a repeated launch, " : "") +
                                                  describe(*mismatch, problem.workload()));
  }
  if (sampling.check_every_launch) outcome.output_hash = inspector.results_hash();
  return outcome;
}

}  // namespace autotune
