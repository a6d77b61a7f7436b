#pragma once

#include <cstddef>
#include <optional>

#include "compile/program.hpp"

namespace autotune {

/// Divides a batch's compile time between parsing the source and compiling its programs. Only ptxas reports a
/// time for each kernel; a kernel's whole compilation is taken to be three times that.
CompileCost estimate_cost(size_t programs, double seconds, double assembler_seconds);

/// Chooses how many instantiations to compile together, from what earlier batches cost. A larger batch saves
/// parsing the source again, but delays its first programs until its last is done, and uses only one process.
class BatchSizer {
 public:
  void observe(size_t programs, const CompileCost& cost);
  size_t next(size_t waiting, size_t processes, size_t idle_processes) const;

 private:
  std::optional<CompileCost> cost_;  ///< the quickest parse so far, and a program's time of late
};

}  // namespace autotune
