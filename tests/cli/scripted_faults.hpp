#pragma once

#include <cstdint>

namespace autotune::testing {

/// The values of a scripted kernel's last argument.
enum class Fault : uint8_t {
  none = 0,
  wrong = 1,
  out_of_bounds = 2,
  refused = 3,
  illegal_access = 4,
  hang = 5,
  kills_worker = 6,
  race = 7,          ///< shows only when every launch is checked
  as_reference = 8,  ///< shows only when it is the reference
  // These show only in a cubin that has a variable named scripted_mark.
  wrong_if_marked = 9,
  slow_if_marked = 10,  ///< it takes twice as long
  wrong_under_stress = 11,
  // These show only at some places of the first buffer.
  loads_vectors = 12,  ///< of 16 bytes
  reads_past_the_end = 13,
  needs_own_scratch = 14,     ///< it fails on what a variant without this fault leaves
  differs = 15,               ///< shows only where there is a reference
  also_as_reference = 16,     ///< it writes out of bounds, as a variant and as the reference
  refused_under_a_tool = 17,  ///< it is not launched for a profiler or sanitizer
  needs_own_variables = 18,   ///< like needs_own_scratch, but only if that variant is in the same binary
  no_room_to_move = 19,       ///< the GPU runs out of memory if the first buffer is moved
  needs_new_scratch = 20,     ///< it fails on what any variant leaves, itself included
};

}  // namespace autotune::testing
