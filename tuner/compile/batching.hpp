#pragma once

#include <cstddef>

namespace autotune {

/// Chooses how many instantiations to compile together, from what earlier batches cost. A batch saves parsing
/// the source again, but keeps its programs from the GPU until the last is done, and cannot be shared out.
class BatchSizer {
 public:
  void observe(size_t programs, double seconds);
  size_t next(size_t waiting, size_t processes) const;

 private:
  double seconds_per_program_ = 0;  ///< of late, with its share of the parsing
  double quickest_seconds_ = 0;     ///< bounds the parsing from above
};

}  // namespace autotune
