#pragma once

#include <cstddef>
#include <optional>

#include "compile/program.hpp"

namespace autotune {

/// Splits a batch's time into parsing and programs. Only the assembler's part of it is measured for each
/// kernel, and the rest of a kernel's compilation takes about twice as long again.
CompileCost estimate_cost(size_t programs, double seconds, double assembler_seconds);

/// Chooses how many instantiations to compile together, from what earlier batches cost. A batch saves parsing
/// the source again, but keeps its programs from the GPU until the last is done, and cannot be shared out.
class BatchSizer {
 public:
  void observe(size_t programs, const CompileCost& cost);
  size_t next(size_t waiting, size_t processes, size_t idle_processes) const;

 private:
  std::optional<CompileCost> cost_;  ///< the quickest parse so far, and a program's time of late
};

}  // namespace autotune
