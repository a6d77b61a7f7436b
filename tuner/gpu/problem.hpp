#pragma once

#include <array>
#include <memory>

#include "gpu/inspector.hpp"
#include "gpu/routine.hpp"

namespace autotune {

/// A launch whose arguments are bound to a Problem's buffers, with the space's checker if it has one.
struct ReadyLaunch {
  Routine routine;
  std::optional<Routine> checker;
};

/// A workload on the device: its filled buffers and its expected results. Between requests, the buffers hold
/// draw 0 and Guard::usual.
class Problem {
 public:
  /// Runs the reference. Throws KernelFailure if it is broken. `workload` must outlive the object.
  Problem(const Stream& stream, Modules& modules, const Workload& workload);

  /// Binds a launch to the buffers. Resizes them as it needs, fills the scratch buffers, and overwrites those
  /// that `scratch` has a copy of. Invalidates any earlier ReadyLaunch.
  ReadyLaunch bind_launch(const Launch& launch, const ScratchCopy& scratch = {});
  /// Queues the resetting of inout buffers and symbols that precedes a launch. With a poison, it also fills
  /// the outputs, so that the launch can be checked.
  void prepare(const ReadyLaunch& launch, std::optional<uint64_t> poison) const;
  /// Queues prepare(), the launch, and the copying of results from symbols into their buffers.
  void run(const ReadyLaunch& launch, uint64_t poison) const;
  /// Queues the checks of the results in the buffers. These may modify the results, as by sorting them.
  void check(const ReadyLaunch& launch, uint64_t poison) const;
  /// Whether check() queues more commands than is safe while a Timer::Gate holds the stream.
  bool has_long_checks() const;

  /// Computes the expected results of the draws after 0, unless that was done before. A draw is left out if
  /// the reference fails on it or memory runs out.
  void prepare_other_draws();
  /// Null if that draw was left out.
  const Draw* find_draw(int number) const { return draws_.at(number).get(); }
  /// The draw that the buffers hold now.
  Draw& draw() { return *draws_.at(draw_); }
  /// Fills the inputs with this draw, or with draw 0 if it was left out. Scratch is not changed.
  void use_draw(int number);
  /// Fills the buffers with the present draw again, whatever they hold.
  void refill();
  /// Like refill(), but first returns to draw 0 and Guard::usual.
  void restore();

  const Stream& stream() const { return stream_; }
  Modules& modules() { return modules_; }
  const Workload& workload() const { return workload_; }
  Buffers& buffers() { return buffers_; }
  Inspector& inspector() { return inspector_; }

 private:
  void require_repeatable_setup();
  void require_repeatable_reference();
  void prepare_draw(int number);

  const Stream& stream_;
  Modules& modules_;
  const Workload& workload_;
  Buffers buffers_;
  Inspector inspector_;
  std::array<std::unique_ptr<Draw>, draw_count> draws_;
  int draw_ = 0;
  bool has_tried_other_draws_ = false;
  bool has_bound_launch_ = false;
};

}  // namespace autotune
