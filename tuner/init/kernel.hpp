#pragma once

#include <string>
#include <vector>

#include "init/code.hpp"

namespace autotune::init {

/// A parameter of a kernel or of its template.
struct Declaration {
  std::string name;  ///< empty if it has none
  std::string type;  ///< without qualifiers and stars, and with the file's aliases resolved; or `typename`
  int pointers = 0;
  bool is_const = false;  ///< for a pointer, whether what it points to is const
  Tokens default_value;
};

/// A `__global__` function as it was found in the source's tokens.
struct Kernel {
  std::string name;  ///< with its namespaces
  std::vector<Declaration> template_parameters;
  std::vector<Declaration> arguments;
  Tokens most_threads;  ///< from __launch_bounds__
  Tokens body;
  Tokens tokens;  ///< the whole definition, including the signature

  std::string short_name() const { return name.substr(name.rfind(':') + 1); }
};

/// The `__global__` functions that have a body, in the file's order. Of several overloads, only the first is
/// returned.
std::vector<Kernel> find_kernels(const TokenizedSource& code);

}  // namespace autotune::init
