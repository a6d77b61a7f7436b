#pragma once

#include <vector>

#include "compile/pool.hpp"
#include "measure/compiler_choice.hpp"
#include "measure/observer.hpp"
#include "space/valid_set.hpp"

namespace autotune {

/// What `check --compile all` reports of one program.
struct CheckedProgram {
  Config config;  ///< the first variant that needs it
  Status status = Status::ok;
  std::string cause;
  std::vector<CompiledKernel> kernels;
};

/// All that can be found wrong with a space before anything is launched. Mistakes throw InputError.
class DryRun {
 public:
  /// Evaluates the space's expressions for the default and for a spread of other variants, at each size.
  DryRun(const Space& space, const Device& device);

  struct Compilation {
    CompilerChoice compilers;
    std::vector<CheckedProgram> programs;
  };
  /// Compiles the default, the reference and the fills, and checks the macros. With `all`, also returns every
  /// distinct program.
  Compilation compile(EventLoop& loop, CompilePool& pool, bool all, const Observer& observer) const;

 private:
  void evaluate(const Config& config) const;

  const Space& space_;
  Device device_;
  Config default_;
  ValidSet valid_;
};

}  // namespace autotune
