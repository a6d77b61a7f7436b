// The bit patterns for memory that a correct kernel never reads. Each is eight bytes that repeat through
// memory.
#pragma once

#include <array>

#include "trial/workload.hpp"

namespace autotune {

/// The poisons: what outputs hold before a checked launch. The first is a NaN in every floating-point type.
/// The second is large and finite, because `fmax` or a comparison can hide a NaN.
inline constexpr std::array<uint64_t, 2> poisons{0xfff5fff5fff5fff5, 0x7b5a7b5a7b5a7b5a};

/// What shared memory and registers are filled with in turn: the poisons, a large negative number, and small
/// integers.
inline constexpr std::array<uint64_t, 4> sm_patterns{poisons[0], poisons[1], 0xfb5afb5afb5afb5a,
                                                     0x0003000300030003};

/// What a guard zone holds. Several values are needed, since any single one can be read without effect:
/// `fmaxf` ignores a NaN, and a small number vanishes in a sum.
enum class Guard : uint8_t {
  /// NaN around an input. Any other buffer has a small number of its own, which changes when anything is
  /// added to it or copied over it.
  usual,
  highest,  ///< of the element type, and finite
  lowest,
  swapped  ///< the small number around an input, and NaN around the others
};

/// `index` is the buffer's place in its workload.
uint64_t guard_pattern(Guard guard, const Buffer& buffer, size_t index);

/// The pattern that puts these bits in every element.
uint64_t repeated(uint64_t element, int bytes);

}  // namespace autotune
