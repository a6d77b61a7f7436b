// Decides whether one element of a result is correct. The worker's kernels and the host run the same
// functions. docs/checks.md gives the rule and the reasons for its terms.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdint>
#include <cstring>

#include "trial/element_type.hpp"

#ifdef __CUDACC__
#define AUTOTUNE_HOST_DEVICE __host__ __device__ inline
#else
#define AUTOTUNE_HOST_DEVICE inline
#endif

namespace autotune {

template <class To, class From>
AUTOTUNE_HOST_DEVICE To from_bits(From bits) {
  static_assert(sizeof(To) == sizeof(From));
  To value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

AUTOTUNE_HOST_DEVICE bool is_floating(ElementType type) { return type >= ElementType::float16; }

AUTOTUNE_HOST_DEVICE double value_of(uint64_t bits, ElementType type) {
  switch (type) {
    case ElementType::int8:
      return static_cast<int8_t>(bits);
    case ElementType::int16:
      return static_cast<int16_t>(bits);
    case ElementType::int32:
      return static_cast<int32_t>(bits);
    case ElementType::int64:
      return static_cast<double>(static_cast<int64_t>(bits));
    case ElementType::float16:
      return __half2float(__ushort_as_half(static_cast<uint16_t>(bits)));
    case ElementType::bfloat16:
      return __bfloat162float(__ushort_as_bfloat16(static_cast<uint16_t>(bits)));
    case ElementType::float32:
      return from_bits<float>(static_cast<uint32_t>(bits));
    case ElementType::float64:
      return from_bits<double>(bits);
    default:
      return static_cast<double>(bits);
  }
}

/// A fill pattern is eight bytes that repeat through memory. Returns the element that it puts at an address.
AUTOTUNE_HOST_DEVICE uint64_t pattern_at(uint64_t pattern, uint64_t address, int bytes) {
  return bytes == 8 ? pattern : (pattern >> address % 8 * 8) & ((uint64_t{1} << 8 * bytes) - 1);
}

/// The terms of an element's tolerance that depend on the whole result buffer.
struct ResultScale {
  double rms = 0;    ///< caps how far an element's sensitivity can widen its tolerance
  double floor = 0;  ///< allows for cancellation against constants, which sensitivities do not show
};

/// The tolerance for the elements of one result buffer.
struct Rule {
  double rtol = 0;
  double atol = 0;
  double spread = 1;  ///< multiplies the tolerance; above 1 if the default's results vary between launches
  double epsilon = 0;
  double smallest_normal = 0;
  ResultScale value;
  bool is_update = false;  ///< an inout, whose change from its initial value is checked too
  ResultScale change;
};

/// One element of the reference's result. Its sensitivity is how much it changes per unit of relative change
/// in the inputs. Where terms cancel, both the sensitivity and the rounding error are large. `start` is an
/// inout's initial value, and `change_sensitivity` the sensitivity of `value - start`.
struct ExpectedElement {
  double value = 0;
  double sensitivity = 0;
  double start = 0;
  double change_sensitivity = 0;
};

AUTOTUNE_HOST_DEVICE double tolerance_for(double magnitude, double sensitivity, double rtol,
                                          ResultScale scale) {
  return fmin(rtol * fmax(magnitude, scale.rms), rtol * (magnitude + 2 * sensitivity) + scale.floor);
}

/// The difference that rounding may explain, without `atol`.
AUTOTUNE_HOST_DEVICE double rounding_tolerance(const Rule& rule, const ExpectedElement& right) {
  if (rule.rtol == 0) return 0;
  const double magnitude = fmax(fabs(right.value), rule.smallest_normal);
  double tolerance = tolerance_for(magnitude, right.sensitivity, rule.rtol, rule.value);
  if (rule.is_update && std::isfinite(right.start)) {
    const double stored = 2 * rule.epsilon * fmax(magnitude, fabs(right.start));
    const double change = fabs(right.value - right.start);
    tolerance =
        fmin(tolerance, stored + tolerance_for(change, right.change_sensitivity, rule.rtol, rule.change));
  }
  return rule.spread * tolerance;
}

/// The error of `actual` as a multiple of its tolerance; 1 or less passes. Call it only if the bits of
/// `actual` differ from the reference's.
AUTOTUNE_HOST_DEVICE double error_ratio(double actual, const Rule& rule, const ExpectedElement& right) {
  if (!std::isfinite(right.value) || !std::isfinite(actual))
    return actual == right.value || (std::isnan(actual) && std::isnan(right.value)) ? 0 : HUGE_VAL;
  const double tolerance = rounding_tolerance(rule, right);
  const double beyond_atol = fabs(actual - right.value) - rule.atol;
  // The bits differ, so with no tolerance only +0 and -0 match. Comparing the doubles would not do, since
  // distinct 64-bit integers can round to the same double.
  if (tolerance == 0) return beyond_atol <= 0 && (rule.atol > 0 || actual == 0) ? 0 : HUGE_VAL;
  return beyond_atol <= 0 ? 0 : beyond_atol / tolerance;
}

enum class Flaw : uint8_t { none, differs, not_written, not_updated, should_be_unwritten };

/// What is wrong with one element, and how many times its tolerance it is off.
struct Judgement {
  Flaw flaw;
  double excess;
};

/// `poison` is what the element held before the launch, if it is an output.
AUTOTUNE_HOST_DEVICE Judgement judge_element(uint64_t bits, uint64_t poison, ElementType type,
                                             const Rule& rule, const ExpectedElement& right) {
  const double actual = value_of(bits, type);
  // The poison may be a NaN, and must not be mistaken for a NaN that the reference gives.
  const double excess =
      bits == poison && !std::isfinite(right.value) ? HUGE_VAL : error_ratio(actual, rule, right);
  if (excess <= 1) return {Flaw::none, excess};
  if (bits == poison) return {Flaw::not_written, excess};
  return {rule.is_update && actual == right.start ? Flaw::not_updated : Flaw::differs, excess};
}

/// To save memory, a sensitivity is stored as the upper 32 bits of its double. That keeps a double's range,
/// and the order of non-negative values.
AUTOTUNE_HOST_DEVICE uint32_t pack_sensitivity(double value) {
  return static_cast<uint32_t>(from_bits<uint64_t>(value) >> 32);
}

AUTOTUNE_HOST_DEVICE double unpack_sensitivity(uint32_t bits) {
  return from_bits<double>(uint64_t{bits} << 32);
}

/// An unsigned key that sorts in the same order as the element's value.
AUTOTUNE_HOST_DEVICE uint64_t sort_key(uint64_t bits, ElementType type, int bytes) {
  const uint64_t sign = uint64_t{1} << (8 * bytes - 1);
  if (is_floating(type) && (bits & sign) != 0) return ~bits & (sign - 1);
  return value_of(sign, type) <= 0 ? bits ^ sign : bits;
}

}  // namespace autotune
