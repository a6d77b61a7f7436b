#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "compile/protocol.hpp"

namespace autotune {

/// NVRTC, with the toolkit's headers on its path. Only autotune-compiler loads it, since it is large.
class Nvrtc {
 public:
  Nvrtc();

  static Toolkit toolkit();
  /// Built or Rejected. Throws an Error if the code is not to blame.
  CompilerMessage compile(const Program& program, bool wants_ptx) const;
  /// Speeds up the compiles of units with this one's prelude, in place of any earlier one. If NVRTC cannot
  /// precompile it, they go on as before.
  void precompile(const Unit& unit, const fs::path& folder);

 private:
  std::vector<std::string> options_for(const Unit& unit) const;

  std::vector<std::string> toolkit_options_;
  Unit precompiled_;  ///< with no text
  /// Open but deleted, so that it goes with this process, which alone can use it.
  std::unique_ptr<FILE, int (*)(FILE*)> precompiled_file_{nullptr, std::fclose};
};

}  // namespace autotune
