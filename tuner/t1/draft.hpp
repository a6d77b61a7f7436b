// The state that the parts of the T1 translation share while they write the space.
#pragma once

#include <functional>

#include "t1/field.hpp"
#include "t1/python.hpp"
#include "t1/translate.hpp"

namespace autotune::t1 {

/// The state of a T1 file's translation into a space.
struct Draft {
  fs::path folder;  ///< of the T1 file
  Field kernel;     ///< KernelSpecification
  Python python{};
  std::vector<std::string> order{};  ///< the tuning parameters' T1 names, in the file's order
  std::vector<std::string> taken{};  ///< the names already used in the space, in lower case
  List problem_size{};               ///< ProblemSize as numbers; in python.names it is the space's sizes
  std::vector<std::string> preamble{};
  std::vector<std::string> local_bytes{};  ///< of each argument in shared memory
  std::vector<std::string> unsupported{};
  Translation written{};

  /// Kernel Tuner needs a ProblemSize, and KTT has none.
  bool is_for_kernel_tuner() const { return static_cast<bool>(kernel["ProblemSize"]); }

  void write(const Field& origin, const std::string& line);
  void comment(const std::string& text);
  /// A name for the space that is as close to `wanted` as the rules and the other names allow.
  std::string claim(const std::string& wanted);
  /// Calls `part`. If it throws InputError, its output is replaced by `placeholder`, and the error is added
  /// to `unsupported`.
  void attempt(const std::function<void()>& part, const std::string& placeholder = "");

  Code integer(const Field& field);
  Code condition(const Field& field);
};

/// Translates a Python constant, or a formula of `i`, into a space's expression for a buffer's element.
std::string element(const Field& field, bool is_floating);

/// Makes an identifier of the text: `_` replaces each illegal character, and is appended to a reserved word.
std::string identifier(const std::string& text);

// parameters.cpp
void read_tunables(Draft& draft, const Field& space);
void write_configuration_space(Draft& draft, const Field& space);

// kernel.cpp
void write_source(Draft& draft);
void write_sizes(Draft& draft);
void write_launch_and_defines(Draft& draft);

// arguments.cpp
void write_arguments(Draft& draft);

}  // namespace autotune::t1
