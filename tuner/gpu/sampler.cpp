#include "gpu/sampler.hpp"

namespace autotune {
namespace {

int samples_within_budget(const Sampling& sampling, double launch_us) {
  if (sampling.budget_us == 0) return sampling.samples;
  return static_cast<int>(
      std::min<double>(sampling.samples, std::max(2.0, sampling.budget_us / std::max(launch_us, 1.0))));
}

/// A gate holds only as much as surely fits the driver's queue, since a full queue would wait for the gate.
int launches_per_gate(const Workload& workload, const Launch& launch) {
  constexpr size_t safe_commands = 160;
  return static_cast<int>(std::max<size_t>(
      1,
      safe_commands / (3 + launch.calls.size() + 2 * workload.buffers.size() + 2 * launch.symbols.size())));
}

/// Queues one variant's launches, each with all that must come before and after it.
struct Launcher {
  const Stream& stream;
  Timer& timer;
  Problem& problem;
  const Routine& routine;
  const Measure& request;

  /// With a poison, its results are checked. Returns what Timer::time does.
  double launch(std::optional<uint64_t> poison) const {
    problem.buffers().restore_inouts();
    if (poison) problem.buffers().poison_outputs(*poison);
    routine.write_symbols();
    if (request.sampling.timed && problem.workload().cold_l2) timer.evict_l2();
    const double host_us = timer.time([&] { routine.run(); });
    if (poison) {
      routine.read_symbols();
      problem.inspector().compare_results(problem.expectations(), *poison);
    }
    // In a loop, the host's time is part of what is measured.
    return routine.can_be_gated() ? host_us : 0;
  }

  void repeat(int samples) const {
    const Sampling& sampling = request.sampling;
    for (int left = samples; left > 0;) {
      if (left < samples) stream.synchronize();
      std::optional<Timer::Gate> gate;
      if (sampling.timed && routine.can_be_gated()) gate.emplace(timer);
      for (int held = launches_per_gate(problem.workload(), request.launch); held > 0 && left > 0; --held) {
        --left;
        // Finalists end on the poison that they began with, so that their two hashes can agree.
        const uint64_t poison = sampling.check_every_launch ? poisons.at(left % 2) : poisons[1];
        launch(sampling.check_every_launch || left == 0 ? std::optional(poison) : std::nullopt);
      }
    }
  }
};

}  // namespace

Outcome sample_variant(const Stream& stream, Timer& timer, Problem& problem, const Measure& request,
                       const Bench::Announce& announce) {
  const Sampling& sampling = request.sampling;
  Inspector& inspector = problem.inspector();
  const Routine routine = problem.admit(request.launch);
  const Launcher launcher{stream, timer, problem, routine, request};

  // The first launch has no gate, since the driver may wait for the stream to make room for a new kernel's
  // stack.
  announce(1);
  inspector.clear();
  timer.discard_samples();
  const double host_us = launcher.launch(poisons[0]);
  if (sampling.check_every_launch) inspector.hash_results(true);
  inspector.read();
  Outcome outcome{.samples_us = timer.take_samples()};
  const double first_us = outcome.samples_us.front();

  const bool is_hopeless = sampling.give_up_us > 0 && first_us - host_us > sampling.give_up_us;
  const int samples = is_hopeless || inspector.mismatch() ? 0 : samples_within_budget(sampling, first_us);
  if (samples > 0) announce(samples);
  launcher.repeat(samples);
  if (sampling.check_every_launch) inspector.hash_results(false);
  inspector.require_no_damage();
  if (const auto mismatch = inspector.mismatch()) {
    throw KernelFailure(Status::wrong_result, samples > 0 ? "on a repeated launch, " + *mismatch : *mismatch);
  }
  if (samples > 0) outcome.samples_us = timer.take_samples();
  if (sampling.check_every_launch) outcome.output_hash = inspector.results_hash();
  return outcome;
}

}  // namespace autotune
