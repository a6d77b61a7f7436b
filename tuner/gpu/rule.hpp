#pragma once

#include "gpu/comparison.hpp"
#include "trial/workload.hpp"

namespace autotune {

/// The magnitudes in one result of the reference, and in the inputs that it came from.
struct ResultSummary {
  int64_t written = 0;
  double rms = 0;
  double change_rms = 0;              ///< of an inout's change from its initial values
  double least_input_rms = HUGE_VAL;  ///< among the inputs that are not all zeros
  bool has_sensitivities = false;     ///< there are floating-point inputs to perturb, and a kernel to run

  /// The likely magnitude of the kernel's intermediate values. It is at most 1, however large the results.
  double working_scale() const { return std::min({rms, least_input_rms, 1.0}); }
};

Rule make_rule(const Buffer& result, const ResultSummary& summary, SizeKind size);

}  // namespace autotune
