#pragma once

#include <string>
#include <vector>

#include "compile/protocol.hpp"

namespace autotune {

/// NVRTC, with the toolkit's headers on its path. Only autotune-compiler links it, since it is large.
class Nvrtc {
 public:
  Nvrtc();

  static Toolkit toolkit();
  /// Built or Rejected. Throws an Error if the code is not to blame.
  CompilerMessage compile(const Program& program, bool wants_ptx) const;

 private:
  std::vector<std::string> toolkit_options_;
};

}  // namespace autotune
