// What the parts of the translation share.
#pragma once

#include <functional>

#include "t1/field.hpp"
#include "t1/python.hpp"
#include "t1/translate.hpp"

namespace autotune::t1 {

struct Draft {
  fs::path folder;  ///< of the T1 file
  Field kernel;     ///< KernelSpecification
  Python python{};
  std::vector<std::string> order{};  ///< the tunables' names in the file
  std::vector<std::string> taken{};  ///< the space's names, in lower case
  List problem_size{};               ///< its constants, where python.names has the space's sizes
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
  /// If `part` throws InputError, what it wrote gives way to `placeholder`, and the space is unsupported.
  void attempt(const std::function<void()>& part, const std::string& placeholder = "");

  Code integer(const Field& field);
  Code condition(const Field& field);
};

/// Python's constant, or formula of `i`, as a space's expression for an element.
std::string element(const Field& field, bool is_floating);

/// With `_` for what cannot be in an identifier, and after a reserved word.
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
