#pragma once

#include "compile/protocol.hpp"

namespace autotune {

/// A compiler, as autotune-compiler runs it. The pool, the batches, the cache and the deadlines are the same
/// for all.
class CompilerBackend {
 public:
  virtual ~CompilerBackend() = default;

  /// Work that later builds profit from too, and that therefore counts against no program's time limit.
  virtual void prepare(const Build& /*build*/) {}
  /// Built or Rejected. Throws an Error if the code is not to blame.
  virtual CompilerMessage compile(const Build& build) = 0;
};

}  // namespace autotune
