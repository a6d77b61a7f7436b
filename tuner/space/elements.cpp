#include "space/elements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace autotune {
namespace {

/// The bits of the nearest IEEE number with these field widths. Nothing if a finite value overflows.
std::optional<uint64_t> narrow_float(double value, int exponent_bits, int fraction_bits) {
  const int bias = (1 << (exponent_bits - 1)) - 1;
  const uint64_t infinity = static_cast<uint64_t>(2 * bias + 1) << fraction_bits;
  const uint64_t sign = std::signbit(value) ? uint64_t{1} << (exponent_bits + fraction_bits) : 0;
  if (std::isinf(value)) return sign | infinity;
  const int exponent = std::max(std::ilogb(value), 1 - bias);
  const auto significand =
      static_cast<uint64_t>(std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent)));
  // The significand's leading 1, and any carry from rounding, add to the exponent's field.
  const uint64_t bits = (static_cast<uint64_t>(exponent + bias - 1) << fraction_bits) + significand;
  return bits < infinity ? std::optional(sign | bits) : std::nullopt;
}

std::optional<uint64_t> float_bits(double value, ElementType type) {
  switch (type) {
    case ElementType::float16:
      return narrow_float(value, 5, 10);
    case ElementType::bfloat16:
      return narrow_float(value, 8, 7);
    case ElementType::float32:
      return narrow_float(value, 8, 23);
    default:
      return std::bit_cast<uint64_t>(value);
  }
}

}  // namespace

std::pair<int64_t, int64_t> integer_range(ElementType type) {
  if (type == ElementType::boolean) return {0, 1};
  const ElementTraits& traits = traits_of(type);
  const int value_bits = std::min(8 * traits.bytes - (traits.is_signed ? 1 : 0), 63);
  const int64_t highest = std::numeric_limits<int64_t>::max() >> (63 - value_bits);
  return {traits.is_signed ? -highest - 1 : 0, highest};
}

std::vector<uint8_t> encode_element(const Expression& expression, ElementType type,
                                    std::span<const int64_t> values) {
  const ElementTraits& traits = traits_of(type);
  const auto misfit = [&](auto value) {
    return expression.error(values, fmt::format("does not fit {}: it is {}", traits.name, value),
                            "use a type that holds it, in the kernel too");
  };
  std::optional<uint64_t> bits;
  if (traits.is_floating()) {
    const double value = expression.evaluate_real(values);
    bits = float_bits(value, type);
    if (!bits) throw misfit(value);
  } else {
    const int64_t value = expression.evaluate(values);
    const auto [lowest, highest] = integer_range(type);
    if (value < lowest || value > highest) throw misfit(value);
    bits = value;
  }
  static_assert(std::endian::native == std::endian::little);
  std::vector<uint8_t> bytes(traits.bytes);
  std::memcpy(bytes.data(), &*bits, bytes.size());
  return bytes;
}

}  // namespace autotune
