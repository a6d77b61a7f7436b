#include "gpu/rounding.hpp"

#include <utility>

namespace autotune {
namespace {

/// The second half of the perturbations are the opposites of the first, so that an input at a kink, such as
/// ReLU's at 0, moves to both sides of it.
constexpr int most_perturbations = 16;
constexpr int spread_launches = 16;
/// If the default's results vary between launches, the tolerance becomes this many times their largest
/// difference (their spread).
constexpr double spread_margin = 3;
/// A spread that would widen the tolerance by more than this factor is treated as a race, not as rounding.
constexpr double most_spread = 16;

/// The relative size of the perturbations: large enough not to be rounded away in the least precise type in
/// use.
double perturbation_size(const Workload& workload) {
  double size = 0;
  for (const Buffer& buffer : workload.buffers) {
    if (buffer.role != Role::scratch) size = std::max(size, traits_of(buffer.type).default_rtol);
  }
  return size;
}

class ToleranceWidener {
 public:
  ToleranceWidener(Problem& problem, const WorkerBackend::Announce& announce)
      : problem_(problem),
        stream_(problem.stream()),
        workload_(problem.workload()),
        buffers_(problem.buffers()),
        inspector_(problem.inspector()),
        draw_(problem.draw()),
        announce_(announce),
        starts_(workload_.buffers.size()),
        baselines_(workload_.buffers.size()) {
    for (size_t i = 0; i < workload_.buffers.size(); ++i) {
      if (draw_.results[i].values && draw_.results[i].rule.rtol > 0) inexact_.push_back(i);
    }
  }

  /// Widens the tolerance, and returns whether this element now passes.
  bool widen_for(size_t buffer, const WorstElement& worst) {
    const Expectation& expected = draw_.results[buffer];
    Rule widest = expected.rule;
    widest.spread = most_spread;
    if (error_ratio(worst.actual, widest, {worst.right.value, HUGE_VAL, worst.right.start, HUGE_VAL}) > 1)
      return false;

    bool has_run = false;
    bool passes = false;
    while (!passes && !draw_.knows_spread) {
      announce_({spread_launches + 1, true});
      if (expected.summary.has_sensitivities && draw_.perturbations < most_perturbations) {
        perturb_once();
      } else {
        measure_spread();
      }
      has_run = true;
      passes =
          error_ratio(worst.actual, expected.rule,
                      {worst.right.value, read_sensitivity(expected.sensitivities, worst.index),
                       worst.right.start, read_sensitivity(expected.change_sensitivities, worst.index)}) <= 1;
    }
    if (has_run) problem_.refill();
    return passes;
  }

 private:
  double read_sensitivity(const SpareMemory& sensitivities, uint64_t index) const {
    uint32_t bits = 0;
    if (!sensitivities) return 0;
    DRIVER(cuMemcpyDtoHAsync, &bits, sensitivities.address() + index * sizeof bits, sizeof bits,
           stream_.handle());
    stream_.synchronize();
    return unpack_sensitivity(bits);
  }

  void run_and_normalize(const ReadyLaunch& launch) {
    problem_.run(launch, poisons[0]);
    for (const size_t i : inexact_)
      inspector_.normalize(i, inspector_.compared_part(i), draw_.results[i], poisons[0]);
  }

  void keep(SpareMemory& copy, Bytes original) const {
    copy.allocate(stream_.ordinal(), original.size);
    stream_.copy(copy.data(), original);
  }

  void allocate_zeros(SpareMemory& sensitivities, size_t buffer) const {
    if (sensitivities) return;
    sensitivities.allocate(stream_.ordinal(), workload_.buffers[buffer].count * sizeof(uint32_t));
    stream_.run_over("fill_pattern", sensitivities.data(), uint64_t{0});
  }

  /// Saves the unperturbed results, with which the perturbed runs are compared. If the expected values come
  /// from a file, the kernel is run for them, since its own rounding errors against the file would otherwise
  /// count as sensitivity.
  void prepare_perturbations(const Launch& probe) {
    const auto is_from_file = [&](size_t i) { return workload_.buffers[i].expected.has_value(); };
    const ReadyLaunch launch = problem_.bind_launch(probe);
    if (std::ranges::any_of(inexact_, is_from_file)) run_and_normalize(launch);
    for (const size_t i : inexact_) {
      Expectation& expected = draw_.results[i];
      if (is_from_file(i)) keep(baselines_[i], buffers_.memory(i).data());
      allocate_zeros(expected.sensitivities, i);
      if (!expected.rule.is_update) continue;
      keep(starts_[i], buffers_.original(i));
      allocate_zeros(expected.change_sensitivities, i);
    }
  }

  void perturb_once() {
    const Launch& probe = workload_.reference ? *workload_.reference : workload_.default_variant.value();
    if (std::exchange(is_perturbed_, true)) {
      problem_.refill();
    } else {
      prepare_perturbations(probe);
      buffers_.restore_inouts();
    }
    const ReadyLaunch launch = problem_.bind_launch(probe);
    const int number = draw_.perturbations++;
    const double size = perturbation_size(workload_);
    buffers_.perturb_inputs(draw_.input_ranges, number < most_perturbations / 2 ? size : -size,
                            number % (most_perturbations / 2));
    run_and_normalize(launch);
    for (const size_t i : inexact_) {
      const Expectation& expected = draw_.results[i];
      const Elements moved = inspector_.compared_part(i);
      const ExpectedArrays still{(baselines_[i] ? baselines_[i] : expected.values).address(), 0,
                                 starts_[i].address(), expected.sensitivities.address(),
                                 expected.change_sensitivities.address()};
      stream_.run("note_sensitivity", moved.count, moved, starts_[i] ? buffers_.original(i).address : 0,
                  still, size);
    }
  }

  /// Measures how much the default's results vary from launch to launch, as they do with floating-point
  /// atomics.
  void measure_spread() try {
    draw_.knows_spread = true;
    if (!workload_.default_variant) return;
    problem_.refill();
    const ReadyLaunch launch = problem_.bind_launch(*workload_.default_variant);
    run_and_normalize(launch);
    for (const size_t i : inexact_) keep(baselines_[i], buffers_.memory(i).data());
    inspector_.clear();
    for (int count = 0; count < spread_launches; ++count) {
      run_and_normalize(launch);
      for (const size_t i : inexact_) {
        inspector_.compare(i, inspector_.compared_part(i), baselines_[i].address(), draw_.results[i],
                           poisons[0], 1 / spread_margin);
      }
    }
    const std::span<const Findings> found = inspector_.read();
    for (const size_t i : inexact_) {
      const double needed = found[i].worst.judgement.excess;
      if (needed > 1 && needed <= most_spread) draw_.results[i].rule.spread = needed;
    }
  } catch (const KernelFailure&) {  // NOLINT(bugprone-empty-catch)
    // A default that cannot run here has no spread.
  }

  Problem& problem_;
  const Stream& stream_;
  const Workload& workload_;
  Buffers& buffers_;
  Inspector& inspector_;
  Draw& draw_;
  const WorkerBackend::Announce& announce_;
  std::vector<size_t> inexact_;  ///< the results that have a tolerance
  std::vector<SpareMemory> starts_;
  std::vector<SpareMemory> baselines_;
  bool is_perturbed_ = false;
};

}  // namespace

std::optional<Mismatch> find_mismatch(Problem& problem, const std::function<void()>& attempt,
                                      const WorkerBackend::Announce& announce) {
  while (true) {
    attempt();
    const std::optional<Mismatch> mismatch = problem.inspector().mismatch();
    if (!mismatch || !mismatch->buffer || problem.workload().size_kind == SizeKind::huge) return mismatch;
    const Flaw flaw = mismatch->worst.judgement.flaw;
    if ((flaw != Flaw::differs && flaw != Flaw::not_updated) ||
        !ToleranceWidener(problem, announce).widen_for(*mismatch->buffer, mismatch->worst))
      return mismatch;
  }
}

}  // namespace autotune
