#include "gpu/patterns.hpp"

namespace autotune {
namespace {

uint64_t extreme_bits(const ElementTraits& type, bool is_highest) {
  const uint64_t sign = uint64_t{1} << (8 * type.bytes - 1);
  if (type.type == ElementType::boolean) return is_highest ? 1 : 0;
  if (!type.is_signed) return is_highest ? sign | (sign - 1) : 0;
  if (!type.is_floating()) return is_highest ? sign - 1 : sign;
  // All bits but the sign and the exponent's lowest.
  const uint64_t largest_finite = (sign - 1) - static_cast<uint64_t>(1 / type.epsilon);
  return is_highest ? largest_finite : sign | largest_finite;
}

}  // namespace

uint64_t repeated(uint64_t element, int bytes) {
  uint64_t pattern = 0;
  for (int offset = 0; offset < 8; offset += bytes) pattern |= element << 8 * offset;
  return pattern;
}

uint64_t guard_pattern(Guard guard, const Buffer& buffer, size_t index) {
  const ElementTraits& type = traits_of(buffer.type);
  if (guard == Guard::highest || guard == Guard::lowest)
    return repeated(extreme_bits(type, guard == Guard::highest), type.bytes);
  const bool is_nan = (buffer.role == Role::input) == (guard == Guard::usual);
  return repeated(is_nan ? 0xfff3 : 0x1b21 + index % 128, 2);
}

}  // namespace autotune
