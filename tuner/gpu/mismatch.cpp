#include "gpu/mismatch.hpp"

#include <fmt/core.h>

namespace autotune {
namespace {

std::string element_text(double value, const Buffer& buffer) {
  return traits_of(buffer.type).bytes > 4 || !traits_of(buffer.type).is_floating()
             ? fmt::format("{}", value)
             : fmt::format("{:.8g}", value);
}

std::string worst_element_text(const WorstElement& worst, const Buffer& buffer) {
  const std::string element = fmt::format(
      "{}{}[{}]", buffer.is_unordered && worst.judgement.flaw == Flaw::differs ? "once sorted, " : "",
      buffer.name, worst.index);
  const std::string actual = element_text(worst.actual, buffer);
  const std::string right = element_text(worst.right.value, buffer);
  switch (worst.judgement.flaw) {
    case Flaw::not_written:
      return buffer.is_unordered ? fmt::format("an element of {} was not written", buffer.name)
                                 : fmt::format("{} was not written, and should be {}", element, right);
    case Flaw::not_updated:
      return fmt::format("{} was left at {}, and should be {}", element, actual, right);
    case Flaw::should_be_unwritten:
      return fmt::format("{} was set to {}, but the reference leaves it unwritten", element, actual);
    default:
      return fmt::format("{} is {}, and should be {}", element, actual, right);
  }
}

std::string remedy(const Mismatch& mismatch, const Buffer& buffer) {
  if (mismatch.is_reordered && !buffer.is_unordered)
    return "; these are the right values in another order, so if any order will do, "
           "write `compare: unordered`";
  if (mismatch.worst.judgement.flaw == Flaw::should_be_unwritten)
    return "; if nothing reads such elements, leave them out with `checked:`";
  if (!looks_like_rounding(mismatch, buffer)) return {};
  return fmt::format("; it is off by only {:.2g}, so if that is rounding, raise `rtol` or `atol`",
                     std::abs(mismatch.worst.actual - mismatch.worst.right.value));
}

}  // namespace

bool looks_like_rounding(const Mismatch& mismatch, const Buffer& buffer) {
  const ElementTraits& type = traits_of(buffer.type);
  const WorstElement& worst = mismatch.worst;
  if (!type.is_floating() || worst.judgement.flaw != Flaw::differs) return false;
  if (buffer.tolerance.rtol >= type.default_rtol) return worst.judgement.excess <= (type.bytes > 2 ? 30 : 4);
  return worst.judgement.excess <= 30 ||
         std::abs(worst.actual - worst.right.value) <= type.default_rtol * std::abs(worst.right.value);
}

std::string describe(const Mismatch& mismatch, const Workload& workload) {
  if (!mismatch.buffer) return "the checker refused the results";
  const Buffer& buffer = workload.buffers[*mismatch.buffer];
  return worst_element_text(mismatch.worst, buffer) +
         (mismatch.count > 1 ? fmt::format(", among {} wrong values", mismatch.count) : "") +
         remedy(mismatch, buffer);
}

}  // namespace autotune
