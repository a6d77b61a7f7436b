// Between the pool and autotune-compiler. The compiler sends NVRTC's Toolkit when it starts, and then answers
// each Build in turn with Built, Rejected or a CompilerFailure.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "compile/program.hpp"

namespace autotune {

/// Asks a compiler process to compile one Program, within a limit on CPU time.
struct Build {
  Program program;
  /// The compiler gets SIGPROF after this much CPU time. A limit on wall-clock time would fail programs on a
  /// busy machine.
  double processor_seconds = 0;
  bool wants_ptx = false;
  std::string folder{};  ///< to work in: for nvcc always, and for NVRTC if the prelude is worth precompiling
  std::vector<std::string> launcher_folders{};  ///< where nvcc finds autotune's generated headers
};

/// The files that a compiler opened, by absolute path.
struct OpenedFiles {
  std::vector<std::string> user_files;
  std::vector<std::string> system_files;
  std::vector<std::string> absent_files{};  ///< as in Inputs
};

/// A compiler process's reply when the program has compiled.
struct Built {
  std::string cubin;
  std::vector<CompiledKernel> kernels;
  std::string ptx{};             ///< if it was wanted
  double assembler_seconds = 0;  ///< that ptxas spent on these kernels, or 0 if it did not say
  OpenedFiles files{};
};

/// The program did not compile, because of its source or its options.
struct Rejected {
  std::string log;
  std::optional<OpenedFiles> files{};  ///< unless the preprocessor stopped before it had found them all
  bool blames_options = false;         ///< set where the log does not come from the compiler
};

/// An error of the compiler or the machine, not of the code.
struct CompilerFailure {
  int exit_status = 0;
  std::string message;
};

/// A program in the cache. Its cubin and its list of inputs are stored separately, since all programs of a
/// batch share them.
struct CacheEntry {
  std::string binary_hash;  ///< empty if it was rejected
  std::string log;
  std::vector<CompiledKernel> kernels;
  std::string inputs_hash;
  CompileCost cost;
};

using CompilerMessage = std::variant<Build, Toolkit, Built, Rejected, CompilerFailure, CacheEntry, Inputs>;

std::string encode(const CompilerMessage& message);
CompilerMessage decode_compiler_message(std::string_view bytes);

}  // namespace autotune
