#include "gpu/rule.hpp"

#include <algorithm>

namespace autotune {

Rule make_rule(const Buffer& result, const ResultSummary& summary, SizeKind size) {
  const ElementTraits& type = traits_of(result.type);
  Rule rule{.rtol = result.tolerance.rtol,
            .atol = result.tolerance.atol.value_or(0),
            .epsilon = type.epsilon,
            .smallest_normal = type.smallest_normal,
            .is_update = result.role == Role::inout && type.is_floating() && !result.is_unordered};
  if (rule.rtol == 0) return rule;
  // Kernels mostly compute on 16-bit values in 32 bits, so these need no wider tolerance at tiny sizes.
  const bool is_wide = type.bytes > 2;
  if (size == SizeKind::tiny && type.is_floating() && is_wide) rule.rtol *= 10;
  // Huge sizes only test for index overflow, which gives entirely different values. The tolerance is wide
  // there, since long sums and atomics round much more than short ones.
  if (size == SizeKind::huge) rule.rtol = std::max(rule.rtol, std::clamp(16 * rule.rtol, 0.01, 0.5));

  const auto scale_for = [&](double rms) -> ResultScale {
    // A few elements can all be near 0 by chance, so their rms says nothing about the magnitude of the terms
    // that were summed, and must not cap the tolerance.
    constexpr int64_t enough_elements = 16;
    const double limit = summary.written < enough_elements && summary.has_sensitivities ? HUGE_VAL : rms;
    if (size == SizeKind::huge) return {rms, HUGE_VAL};
    if (!type.is_floating()) return {limit, 1};
    const double floor = summary.has_sensitivities
                             ? rule.rtol * (is_wide ? 0.01 : 0.25) * std::min(rms, summary.working_scale())
                             : rule.rtol * std::min(rms, summary.least_input_rms);
    if (size == SizeKind::tiny) return {HUGE_VAL, std::max(floor, rule.rtol * result.tuned_scale)};
    return {limit, floor};
  };
  rule.value = scale_for(summary.rms);
  rule.change = scale_for(summary.change_rms);
  return rule;
}

}  // namespace autotune
