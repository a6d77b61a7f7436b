#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "compile/backend.hpp"

namespace autotune {

/// NVRTC, with the toolkit's headers on its path. Only autotune-compiler loads it, since it is large.
class Nvrtc : public CompilerBackend {
 public:
  Nvrtc();

  /// If NVRTC could not be loaded, `problem` says why, and compile() must not be called.
  const Toolkit& toolkit() const { return toolkit_; }
  /// Precompiles the unit's prelude, in place of any earlier one. If NVRTC cannot, compiles go on as before.
  void prepare(const Build& build) override;
  CompilerMessage compile(const Build& build) override;

 private:
  std::vector<std::string> options_for(const Unit& unit) const;
  CompilerMessage compile_with(const Build& build, bool uses_precompiled) const;

  Toolkit toolkit_;
  std::vector<fs::path> toolkit_headers_;
  Unit precompiled_;  ///< with no text
  std::vector<std::string> precompiled_inputs_;
  /// Open but unlinked, so that it disappears with this process, the only one that can use it.
  std::unique_ptr<FILE, int (*)(FILE*)> precompiled_file_{nullptr, std::fclose};
};

}  // namespace autotune
