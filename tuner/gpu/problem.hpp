#pragma once

#include <array>
#include <memory>

#include "gpu/inspector.hpp"
#include "gpu/routine.hpp"

namespace autotune {

/// A launch that is ready on a problem's buffers, with the space's checker if it has one.
struct ReadyLaunch {
  Routine routine;
  std::optional<Routine> checker;
};

/// A workload made ready on the device: its buffers filled, and its right results known. Between requests its
/// buffers hold draw 0 and the usual guards.
class Problem {
 public:
  /// Runs the reference. Throws KernelFailure if it is broken. `workload` must outlive the object.
  Problem(const Stream& stream, Modules& modules, const Workload& workload);

  /// Gives the buffers the shape that the launch wants, and fills its scratch, or gives it `scratch`. What
  /// was admitted before can no longer be used.
  ReadyLaunch admit(const Launch& launch, const ScratchCopy& scratch = {});
  /// Queues what must come before a launch. With a poison, the launch can be checked.
  void prepare(const ReadyLaunch& launch, std::optional<uint64_t> poison) const;
  /// Queues a whole launch, and brings its results into the buffers.
  void run(const ReadyLaunch& launch, uint64_t poison) const;
  /// Queues the checks of the results in the buffers. It may change them.
  void check(const ReadyLaunch& launch, uint64_t poison) const;
  /// Whether check() queues too much to stand behind a gate.
  bool has_long_checks() const;

  /// Runs the reference on the other draws, once. One that does not suit it or the GPU's memory is left out.
  void learn_other_draws();
  /// Null for one that is left out.
  const Draw* find_draw(int number) const { return draws_.at(number).get(); }
  /// The one that the buffers hold.
  Draw& draw() { return *draws_.at(draw_); }
  /// Changes the inputs, and leaves scratch alone. Draw 0 stands in for one that is left out.
  void use_draw(int number);
  /// Fills the buffers with the present draw again, whatever they hold.
  void refill();
  /// The same with draw 0 and the usual guards.
  void restore();

  const Stream& stream() const { return stream_; }
  Modules& modules() { return modules_; }
  const Workload& workload() const { return workload_; }
  Buffers& buffers() { return buffers_; }
  Inspector& inspector() { return inspector_; }

 private:
  void require_repeatable_setup();
  void require_repeatable_reference();
  void learn_draw(int number);

  const Stream& stream_;
  Modules& modules_;
  const Workload& workload_;
  Buffers buffers_;
  Inspector inspector_;
  std::array<std::unique_ptr<Draw>, draw_count> draws_;
  int draw_ = 0;
  bool has_tried_other_draws_ = false;
  bool has_admitted_ = false;
};

}  // namespace autotune
