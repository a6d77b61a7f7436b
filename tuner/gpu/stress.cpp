#include "gpu/stress.hpp"

#include <fmt/core.h>

#include "gpu/rounding.hpp"

namespace autotune {
namespace {

struct Round {
  int draw;
  Guard guard;
};

/// The draw with a narrow range of values follows a wide one, which exposes a minimum or maximum kept from
/// the previous launch. The last round leaves the buffers as other requests expect them.
constexpr std::array<Round, sm_patterns.size()> rounds{
    {{1, Guard::highest}, {2, Guard::lowest}, {0, Guard::swapped}, {0, Guard::usual}}};

/// Which conditions change from round to round, and which state is reset before each round.
struct Changes {
  bool draws = false;
  bool sms = false;                ///< the patterns in the SMs' shared memory and registers
  std::vector<size_t> guarded{};   ///< the buffers whose guard zones change
  std::vector<size_t> refilled{};  ///< the scratch buffers that are reset
  bool reloads = false;            ///< whether the variant's `__device__` variables are reset
};

class StressTest {
 public:
  StressTest(Problem& problem, const Launch& launch, const WorkerBackend::Announce& announce)
      : problem_(problem), buffers_(problem.workload().buffers), launch_(launch), announce_(announce) {}

  void run() {
    Changes all{.draws = true, .sms = true};
    for (size_t i = 0; i < buffers_.size(); ++i) all.guarded.push_back(i);
    if (const std::optional<Mismatch> mismatch = check(all))
      throw explain(describe(*mismatch, problem_.workload()));
  }

 private:
  std::optional<Mismatch> check(const Changes& changes) {
    return find_mismatch(problem_, [&] { run_rounds(changes); }, announce_);
  }

  /// Stops at the first mismatch, with that round's draw in the buffers.
  void run_rounds(const Changes& changes) {
    announce_({static_cast<int>(rounds.size()), true});
    std::optional<ReadyLaunch> ready;
    for (size_t number = 0; number < rounds.size(); ++number) {
      if (!ready || changes.reloads || !changes.refilled.empty()) bind_launch(ready, changes);
      problem_.use_draw(changes.draws ? rounds.at(number).draw : 0);
      for (size_t i = 0; i < buffers_.size(); ++i) {
        const bool is_changed = std::ranges::count(changes.guarded, i) > 0;
        problem_.buffers().set_guard(i, is_changed ? rounds.at(number).guard : Guard::usual);
      }
      const uint64_t poison = poisons.at(number % poisons.size());
      problem_.inspector().clear();
      problem_.prepare(*ready, poison);
      if (changes.sms) problem_.stream().fill_sms(sm_patterns.at(number));
      ready->routine.run();
      ready->routine.read_symbols();
      problem_.check(*ready, poison);
      problem_.inspector().require_no_damage();
      if (problem_.inspector().mismatch()) return;
    }
  }

  void bind_launch(std::optional<ReadyLaunch>& ready, const Changes& changes) {
    std::vector<size_t> carried = ready ? problem_.buffers().scratch() : std::vector<size_t>();
    std::erase_if(carried, [&](size_t i) { return std::ranges::count(changes.refilled, i) > 0; });
    const ScratchCopy scratch = problem_.buffers().copy_scratch(carried);
    if (ready) problem_.stream().synchronize();
    ready.reset();
    if (changes.reloads) problem_.modules().unload(launch_);
    ready.emplace(problem_.bind_launch(launch_, scratch));
  }

  /// Starts from zeros in shared memory, in registers and in `__device__` variables, as a new process would.
  bool fails_with(const Changes& changes) {
    problem_.restore();
    problem_.modules().unload(launch_);
    problem_.stream().fill_sms(0);
    return check(changes).has_value();
  }

  /// Finds the cause of a mismatch by changing one condition at a time.
  KernelFailure explain(const std::string& mismatch) {
    const auto wrong = [&](const std::string& cause) {
      return KernelFailure(Status::wrong_result, fmt::format("{}: {}", cause, mismatch));
    };
    if (fails_with({})) return {Status::wrong_result, mismatch};
    if (fails_with({.sms = true})) {
      return wrong(
          "its results depend on what shared memory or registers held before, so it reads memory or a "
          "variable that it has not written, or lacks a barrier");
    }
    for (size_t i = 0; i < buffers_.size(); ++i) {
      if (fails_with({.guarded = {i}}))
        return {Status::out_of_bounds, fmt::format("it reads outside '{}': {}", buffers_[i].name, mismatch)};
    }
    if (!fails_with({.draws = true})) return wrong("only some launches fail, which points to a race");
    for (const size_t i : problem_.buffers().scratch()) {
      if (fails_with({.draws = true, .refilled = {i}})) continue;
      return wrong(
          fmt::format("a launch sees what the one before left in the scratch buffer '{}', so the kernel "
                      "must reset it, or it needs `role: inout`",
                      buffers_[i].name));
    }
    if (!fails_with({.draws = true, .refilled = problem_.buffers().scratch(), .reloads = true})) {
      return wrong(
          "a launch sees what the one before left in scratch or in a `__device__` variable, so the kernel "
          "must reset that");
    }
    return wrong("on other random inputs");
  }

  Problem& problem_;
  const std::vector<Buffer>& buffers_;
  const Launch& launch_;
  const WorkerBackend::Announce& announce_;
};

}  // namespace

void stress_variant(Problem& problem, const Launch& launch, const WorkerBackend::Announce& announce) {
  StressTest(problem, launch, announce).run();
}

}  // namespace autotune
