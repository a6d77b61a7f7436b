// Which compilers a space gets. NVRTC is the quicker, so it compiles the search if it can. Users build with
// nvcc, so that compiles whatever may reach the header.
#pragma once

#include <string>

#include "compile/pool.hpp"
#include "compile/sources.hpp"

namespace autotune {

/// The compiler of the search, and that of the finals.
struct CompilerChoice {
  Toolkit search;
  Toolkit finals;
  /// Why the search has nvcc, or why the finals lack it. Empty if each has its usual compiler.
  std::string reason;

  bool checks_shipped_code() const { return finals.compiler == Compiler::nvcc; }
  /// One sentence, for a summary.
  std::string text() const;
};

/// The choice as far as the installed compilers and the space's keys settle it. Throws if it leaves none.
CompilerChoice available_compilers(CompilePool& pool, const Space& space, const Device& device);

/// Corrects the choice, given how each compiler did on the default variant. Returns that variant's code from
/// the compiler of the finals, or the failure that is to be reported.
CompilePool::Result choose_by_default_variant(CompilerChoice& choice, CompilePool& pool,
                                              const Sources& sources, const Space& space,
                                              const Config& default_config, const Device& device);

}  // namespace autotune
