#pragma once

#include "compile/protocol.hpp"

namespace autotune {

/// The interface of NVRTC and nvcc inside autotune-compiler. Batching, caching and deadlines are the pool's
/// job, and the same for both.
class CompilerBackend {
 public:
  virtual ~CompilerBackend() = default;

  /// Preparation that later builds reuse, such as precompiling headers. It does not count against a program's
  /// time limit.
  virtual void prepare(const Build& /*build*/) {}
  /// Returns Built or Rejected. Throws an Error for a failure that the code did not cause.
  virtual CompilerMessage compile(const Build& build) = 0;
};

}  // namespace autotune
