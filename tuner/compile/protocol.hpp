// Between the pool and autotune-compiler. The compiler sends a Toolkit or a CompilerFailure when it starts,
// and then answers each Build in turn.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "compile/program.hpp"

namespace autotune {

struct Build {
  Program program;
  /// The compiler dies of SIGPROF when they are used up. Time on the clock would blame a program for a busy
  /// machine.
  double processor_seconds = 0;
  bool wants_ptx = false;
  std::string precompile_in{};  ///< a folder to work in, if the prelude will be needed again
};

struct Built {
  std::string cubin;
  std::vector<CompiledKernel> kernels;
  std::string ptx{};  ///< if it was wanted
};

/// The code has errors.
struct Rejected {
  std::string log;
};

/// Not the code's fault.
struct CompilerFailure {
  int exit_status = 0;
  std::string message;
};

/// Stored in the cache for a program whose cubin is stored apart, since batch-mates share it.
struct BuiltElsewhere {
  std::string binary_hash;
  std::vector<CompiledKernel> kernels;
};

using CompilerMessage = std::variant<Build, Toolkit, Built, Rejected, CompilerFailure, BuiltElsewhere>;

std::string encode(const CompilerMessage& message);
CompilerMessage decode_compiler_message(std::string_view bytes);

}  // namespace autotune
