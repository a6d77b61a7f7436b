// The types and constants that the worker shares with its own kernels, in kernels.cu.
#pragma once

#include <cstdint>

#include "gpu/comparison.hpp"

namespace autotune {

inline constexpr int helper_block_size = 256;
inline constexpr int multiply_adds_per_round = 256;

/// The number of adjacent elements that one block of threads sorts.
inline constexpr uint64_t sort_tile = 2048;

using Counter = unsigned long long;  // the type that CUDA's atomics take

/// A range of device memory.
struct Bytes {
  uint64_t address;
  uint64_t size;
};

/// An array in device memory, with its element type.
struct Elements {
  uint64_t address;
  uint64_t count;
  ElementType type;
  int bytes_each;
};

/// The element that is furthest beyond its tolerance.
struct WorstElement {
  Judgement judgement;
  Counter index;
  double actual;
  ExpectedElement right;
};

/// What the kernels found in one buffer. It starts as zeros.
struct Findings {
  Counter mismatches;
  WorstElement worst;
  Counter worst_excess_bits;
  unsigned lock;
  Counter unmatched_hash;  ///< 0 if the buffer holds the expected values in some order

  Counter damaged_guard_bytes;
  int64_t damage_offset;  ///< of one damaged guard byte, from the buffer's start
  Counter hash;
  Counter first_hash;

  Counter unwritten;
  Counter nonfinite;
  double sum_of_squares;
  double sum_of_squared_changes;
  Counter highest_key;  ///< the sort key of the highest finite value, as a double
  Counter lowest_key;   ///< the same for the negated lowest value
};

/// The device arrays that describe an expected result, each with an entry for every element. An address of 0
/// means that the array is absent.
struct ExpectedArrays {
  uint64_t values;          ///< if absent, any value but the poison passes
  uint64_t unwritten_mask;  ///< a byte for each element
  uint64_t starts;
  uint64_t sensitivities;  ///< see pack_sensitivity()
  uint64_t change_sensitivities;
};

/// Scales each element by a random factor within 1 +- `size`, but not out of [low, high].
struct Perturbation {
  double size;
  double low;
  double high;
  uint64_t seed;
};

/// One step of a bitonic sort, which compares vectors `distance` apart within runs of `run`.
struct SortStep {
  uint64_t run;
  uint64_t distance;
};

struct RandomFill {
  bool is_normal;
  double low;
  double high;
  uint64_t seed;
  double deviation = 1;  ///< of a normal fill
};

}  // namespace autotune
