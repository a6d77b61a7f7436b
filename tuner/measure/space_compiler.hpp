#pragma once

#include <set>
#include <vector>

#include "measure/compiler_choice.hpp"

namespace autotune {

/// Gets one space's code compiled. It has the pool to itself for as long as it lives.
class SpaceCompiler {
 public:
  /// Chooses the compilers, and compiles the code that all variants share: the default variant, the
  /// reference, the set-ups and the generated fills.
  SpaceCompiler(CompilePool& pool, const Space& space, const Device& device, const Config& default_config);
  ~SpaceCompiler() { pool_.reset(); }
  SpaceCompiler(const SpaceCompiler&) = delete;
  SpaceCompiler& operator=(const SpaceCompiler&) = delete;

  /// Throws InputError if any of that did not compile, or cannot take the space's arguments.
  void require_shared_code() const;
  /// The files that the compilers read for the shared code. This and the members below need it to have
  /// compiled.
  Inputs shared_code_inputs() const;
  /// The user's files that the default variant reads.
  std::set<fs::path> default_files() const;
  /// What compiling the default variant took, with the compiler of the finals.
  const CompileCost& default_cost() const { return default_->cost; }
  /// Gives the workload its kernels, and returns the code that they are in.
  std::vector<CompilePool::Result> link(Workload& workload) const;

  const CompilerChoice& compilers() const { return choice_; }
  Compiler search_compiler() const { return choice_.search.compiler; }
  Compiler final_compiler() const { return choice_.finals.compiler; }
  /// The compiler that a variant gets at present. The default's program always has that of the finals.
  Compiler compiler_of(const Config& config) const;
  /// From now on, all variants get the compiler of the finals.
  void end_search() { is_searching_ = false; }
  void resume_search() { is_searching_ = true; }
  /// Gives the rest of the search the compiler of the finals too. The summary states the reason.
  void search_with_final_compiler(const std::string& reason) {
    choice_ = {choice_.finals, choice_.finals, reason};
  }

  /// The older architectures for which a build may compile this space's kernels, oldest first. There are none
  /// without nvcc, or where every build has the GPU's own.
  std::vector<int> older_architectures() const;

  /// If `virtual_architecture` is not 0, the source is compiled as a build for that older architecture would
  /// see it.
  Program program(const Config& config, Compiler compiler, int virtual_architecture = 0) const;
  /// A variant that cannot take the space's arguments comes back as a compile error. Call dispatch()
  /// afterwards.
  void request(const Program& variant, const CompilePool::Callback& done);
  void dispatch() { pool_.dispatch(); }
  std::vector<CompilePool::Result> compile(const std::vector<Program>& programs) {
    return pool_.compile(programs);
  }

  /// The variants' code for the finals, as a launcher holds it: templates in one binary, so that they share
  /// their `__device__` variables, and variants with macros each in their own.
  std::map<Config, CompilePool::Result> compile_as_in_a_launcher(const std::vector<Config>& configs);

  const Sources& sources() const { return sources_; }

 private:
  void refuse_tuned_values_in_kernels() const;

  CompilePool& pool_;
  const Space& space_;
  Device device_;
  Config default_config_;
  Config default_instantiation_;
  CompilerChoice choice_;
  Sources sources_;
  bool is_searching_ = true;
  CompilePool::Result default_;
  std::vector<CompilePool::Result> helpers_;     ///< as in Space::helpers
  std::map<size_t, CompilePool::Result> fills_;  ///< by buffer, as are the next
  std::map<size_t, CompilePool::Result> masks_;
};

/// Names the compiled kernels in the launch's calls.
void link_launch(Launch& launch, const Compiled& compiled);

}  // namespace autotune
