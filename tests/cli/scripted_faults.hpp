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
};

}  // namespace autotune::testing
