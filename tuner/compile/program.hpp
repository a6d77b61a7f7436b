#pragma once

#include <memory>
#include <string>
#include <vector>

#include "space/compiler_option.hpp"
#include "trial/trial.hpp"

namespace autotune {

/// A copy of `tuned_params.h` with every tuned value changed. It is written beside the substitute headers
/// that a source gets while it is tuned.
inline constexpr std::string_view changed_values_header = "tuned_params_changed.h";

/// An installed compiler.
struct Toolkit {
  Compiler compiler = Compiler::nvrtc;
  std::string version;  ///< such as "13.0.88"; empty if the compiler is missing
  std::string path;     ///< of nvcc
  std::vector<int> architectures;
  std::string problem;  ///< why it is missing

  bool is_present() const { return !version.empty(); }
  /// "nvcc 13.0.88".
  std::string title() const { return (compiler == Compiler::nvcc ? "nvcc " : "NVRTC ") + version; }
};

/// A translation unit, and how it is compiled. Programs that share one are compiled together.
struct Unit {
  Compiler compiler = Compiler::nvrtc;
  std::string compiler_path;
  std::string compiler_version;
  std::string architecture;  ///< such as "sm_90a"
  /// If set, the source is read as for this older architecture, as in a build that targets it. Needs nvcc.
  int virtual_architecture = 0;
  int register_cap = 0;
  std::vector<CompilerOption> options;  ///< each compiler takes those that it has a use for

  std::string source;       ///< the absolute path of the user's file that `text` includes, if any
  std::string source_hash;  ///< lets the cache keep the programs of several versions of that file
  std::string prelude;      ///< stands before `text`, is the same for all variants, and is worth precompiling
  std::string text;

  bool operator==(const Unit&) const = default;
};

/// Something to compile: a source with its macros and options, and the kernels that are wanted from it.
struct Program {
  Unit unit;
  std::vector<std::string> kernels;  ///< C++ names, such as `reduce<float, 256>`, or `&filter` for a variable
  bool is_variant = false;           ///< so its compile time predicts that of the other variants
};

/// One parameter of a compiled kernel.
struct KernelParameter {
  int bytes = 0;
  char kind = 'b';  ///< as in PTX: 'f' floating, 'u' or 's' integer or pointer, 'b' unknown
};

/// One kernel of a compiled program: its symbol, parameters and resources. Its machine code is in the Binary.
struct CompiledKernel {
  std::string symbol;
  std::vector<KernelParameter> parameters;
  Resources resources;
  std::string code_hash;  ///< of its machine code
  int code_bytes = 0;
  bool uses_variables = false;  ///< whether any code of its binary refers to a `__device__` variable
};

/// The machine code of one compilation, which may hold the kernels of several variants.
struct Binary {
  std::string hash;
  std::string cubin;
  std::string ptx{};  ///< only if it was asked for
};

/// The files that a compiler read for a program, by absolute path.
struct Inputs {
  std::string hash;  ///< of all that follows
  FileHashes user_files;
  FileHashes system_files;  ///< the toolkit's, the host compiler's, and those in folders given by -isystem
  std::vector<std::string> absent_files;  ///< where a new header would hide one of the user's
  bool has_generated_headers = false;     ///< which autotune made, and which are in neither list
};

/// How long a batch takes to compile: once for reading the source, and then for each program in it.
struct CompileCost {
  double parse_seconds = 0;
  double program_seconds = 0;
};

/// A compiled program, or why there is none.
struct Compiled {
  Status status = Status::ok;  ///< or compile_error, or timeout
  std::string cause;           ///< why it failed, in one line
  std::string log;             ///< of a failure
  std::vector<CompiledKernel> kernels;
  /// The same `inputs` may compile another time: a header was missing, or the compiler was killed.
  bool may_pass = false;
  bool blames_options = false;           ///< the compiler rejected an option rather than the code
  std::shared_ptr<const Binary> binary;  ///< shared with the other programs of its batch
  std::shared_ptr<const Inputs> inputs;  ///< likewise; null if the compiler did not get to the end of them
  CompileCost cost{};

  bool is_ok() const { return status == Status::ok; }
  /// Whether one launch could leave state for the next in a `__device__` variable.
  bool uses_variables() const { return std::ranges::any_of(kernels, &CompiledKernel::uses_variables); }
  /// Whether both compiled, to the same instructions with the same resource use.
  bool has_same_code(const Compiled& other) const {
    return is_ok() && other.is_ok() &&
           std::ranges::equal(kernels, other.kernels, [](const auto& a, const auto& b) {
             return a.code_hash == b.code_hash && a.resources == b.resources;
           });
  }
};

}  // namespace autotune
