#include "gpu/problem.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "gpu/reference.hpp"
#include "gpu/rounding.hpp"

namespace autotune {

Problem::Problem(const Stream& stream, Modules& modules, const Workload& workload)
    : stream_(stream),
      modules_(modules),
      workload_(workload),
      buffers_(stream, modules, workload),
      inspector_(stream, buffers_) {
  if (workload.reference) buffers_.allocate(workload.reference->allocations);
  refill();
  if (!workload.setup.empty()) require_repeatable_setup();
  draws_[0] = std::make_unique<Draw>(workload.buffers.size());
  compute_expected_results(*this, workload.size_kind != SizeKind::huge);
  if (workload.reference && workload.size_kind != SizeKind::huge) require_repeatable_reference();
}

ReadyLaunch Problem::bind_launch(const Launch& launch, const ScratchCopy& scratch) {
  // To save memory, a workload whose results are not compared keeps no copies of its inout buffers. After a
  // launch they must be filled again.
  const bool has_lost_inouts = workload_.is_uncompared() && std::exchange(has_bound_launch_, true) &&
                               std::ranges::count(workload_.buffers, Role::inout, &Buffer::role) > 0;
  if (buffers_.allocate(launch.allocations) || has_lost_inouts) refill();
  buffers_.fill_scratch(buffers_.scratch());
  buffers_.restore_scratch(scratch);
  ReadyLaunch ready{{stream_, modules_, buffers_, launch}, {}};
  if (!workload_.checker) return ready;
  Launch checker = *workload_.checker;
  const uint64_t verdict = inspector_.verdict_address();
  std::vector<uint8_t>& bytes = checker.calls.at(0).arguments.emplace_back().bytes;
  bytes.resize(sizeof verdict);
  std::memcpy(bytes.data(), &verdict, sizeof verdict);
  ready.checker.emplace(stream_, modules_, buffers_, checker);
  return ready;
}

void Problem::prepare(const ReadyLaunch& launch, std::optional<uint64_t> poison) const {
  buffers_.restore_inouts();
  if (poison) buffers_.poison_outputs(*poison);
  launch.routine.write_symbols();
}

void Problem::run(const ReadyLaunch& launch, uint64_t poison) const {
  prepare(launch, poison);
  launch.routine.run();
  launch.routine.read_symbols();
}

void Problem::check(const ReadyLaunch& launch, uint64_t poison) const {
  if (launch.checker) {
    launch.checker->write_symbols();
    launch.checker->run();
  }
  inspector_.compare_results(*draws_.at(draw_), poison);
}

bool Problem::has_long_checks() const {
  return workload_.checker || std::ranges::any_of(workload_.buffers, [](const Buffer& buffer) {
           return buffer.is_unordered || buffer.checked;
         });
}

void Problem::refill() {
  buffers_.fill_inputs(draw_);
  inspector_.remember_inputs();
}

void Problem::restore() {
  draw_ = 0;
  for (size_t i = 0; i < workload_.buffers.size(); ++i) buffers_.set_guard(i, Guard::usual);
  refill();
}

void Problem::use_draw(int number) {
  if (find_draw(number) == nullptr) number = 0;
  if (std::exchange(draw_, number) == number) return;
  buffers_.change_inputs(number);
  inspector_.remember_inputs();
}

void Problem::prepare_other_draws() {
  if (std::exchange(has_tried_other_draws_, true) || !workload_.has_draws()) return;
  for (int number = 1; number < draw_count; ++number) prepare_draw(number);
  restore();
}

void Problem::prepare_draw(int number) try {
  draws_.at(number) = std::make_unique<Draw>(workload_.buffers.size());
  draw_ = number;
  if (workload_.reference) {
    // Reloading the reference resets its `__device__` variables, so that the previous draw cannot affect this
    // draw's expected results.
    stream_.synchronize();
    modules_.unload(*workload_.reference);
    buffers_.allocate(workload_.reference->allocations);
  }
  refill();
  compute_expected_results(*this, false);
} catch (const KernelFailure&) {
  draws_.at(number).reset();
} catch (const DriverError& error) {
  if (!error.is_out_of_memory()) throw;
  draws_.at(number).reset();
}

/// The set-up runs again whenever a variant has damaged the inputs, so it must give the same inputs each
/// time.
void Problem::require_repeatable_setup() try {
  buffers_.fill_inputs(0);
  inspector_.require_no_damage();
  inspector_.clear();
} catch (const KernelFailure& failure) {
  throw KernelFailure(failure.status(), failure.status() == Status::wrong_result
                                            ? "the set-up gives other inputs each time; make it deterministic"
                                            : fmt::format("in the set-up, {}", failure.what()));
}

/// Compares the reference's second run, whose results must still be in the buffers, with its first.
void Problem::require_repeatable_reference() {
  bool has_run = true;
  const std::optional<Mismatch> mismatch = find_mismatch(*this, [&] {
    if (!std::exchange(has_run, false)) run(bind_launch(*workload_.reference), poisons[1]);
    inspector_.clear();
    inspector_.compare_results(draw(), poisons[1]);
    inspector_.read();
  });
  if (!mismatch) return;
  const bool is_explained =
      mismatch->is_reordered || looks_like_rounding(*mismatch, workload_.buffers[mismatch->buffer.value()]);
  throw KernelFailure(
      Status::wrong_result,
      fmt::format(
          "its results differ between two launches: {}{}", describe(*mismatch, workload_),
          is_explained
              ? ""
              : ". An output that it adds to or reads needs `role: inout` and a fill, "
                "and one with many right answers needs a `checker`. Otherwise the kernel has a race"));
}

}  // namespace autotune
