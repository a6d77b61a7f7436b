#pragma once

#include <vector>

#include "gpu/inspector.hpp"
#include "gpu/routine.hpp"

namespace autotune {

/// A workload made ready on the device: its buffers filled, and its right results known.
class Problem {
 public:
  /// Runs the reference. Throws KernelFailure if it is broken. `workload` must outlive the object.
  Problem(const Stream& stream, Modules& modules, const Workload& workload);

  /// Gives the buffers the shape that the launch wants, and fills its scratch.
  Routine admit(const Launch& launch);

  const Workload& workload() const { return workload_; }
  Buffers& buffers() { return buffers_; }
  Inspector& inspector() { return inspector_; }
  std::span<const Expectation> expectations() const { return expectations_; }

 private:
  void require_repeatable_setup();
  void run_reference(uint64_t poison);
  /// For each buffer, its results' root mean square over other random inputs, or 0 where that is not needed.
  std::vector<double> typical_scales();
  void learn_results();
  Findings survey(size_t buffer, Bytes values, bool can_be_unwritten);
  void learn_result(size_t index);
  void require_some_effect();

  const Stream& stream_;
  Modules& modules_;
  const Workload& workload_;
  Buffers buffers_;
  Inspector inspector_;
  std::vector<Expectation> expectations_;
};

}  // namespace autotune
