#pragma once

#include "compile/backend.hpp"

namespace autotune {

/// Runs nvcc on the device code of a source, which may hold any host code.
class Nvcc : public CompilerBackend {
 public:
  CompilerMessage compile(const Build& build) override;
};

}  // namespace autotune
