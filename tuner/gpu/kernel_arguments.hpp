// What the worker and its own kernels, in kernels.cu, exchange.
#pragma once

#include <cstdint>

#include "trial/element_type.hpp"

namespace autotune {

inline constexpr int helper_block_size = 256;
inline constexpr int multiply_adds_per_round = 256;

using Counter = unsigned long long;  // the type that CUDA's atomics take

struct Bytes {
  uint64_t address;
  uint64_t size;
};

struct Elements {
  uint64_t address;
  uint64_t count;
  ElementType type;
  int bytes_each;
};

/// What the kernels found in one buffer. It starts as zeros.
struct Findings {
  Counter mismatches;
  Counter index;  ///< of one of them, with the next three
  double actual;
  double expected;
  enum : uint8_t { differs, not_written, should_be_unwritten } kind;

  Counter damaged_guard_bytes;
  int64_t damage_offset;  ///< of one of them, from the buffer's start

  Counter hash;
  Counter first_hash;

  Counter unwritten;
  Counter nonfinite;
  double sum_of_squares;
  Counter largest_bits;  ///< of the largest magnitude, as a double
};

struct Comparison {
  uint64_t expected;
  uint64_t unwritten_mask;  ///< a byte for each element, or 0 if the reference writes them all
  uint64_t poison;
  double rtol;
  double atol;
  double rms;
};

struct RandomFill {
  bool is_normal;
  double low;
  double high;
  uint64_t seed;
};

}  // namespace autotune
