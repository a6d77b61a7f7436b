// The contents of the starter space that `autotune init` writes, before they are formatted as YAML.
#pragma once

#include <string>
#include <vector>

#include "expr/names.hpp"
#include "init/kernel.hpp"

namespace autotune::init {

/// The placeholder for a value that cannot be guessed. It is not a valid name, so `autotune check` stops at
/// it.
inline constexpr const char* unknown = left_to_fill;

/// A piece of YAML. Its note says what is missing if it holds `unknown`, or else what was guessed.
struct Entry {
  std::string text;
  std::string note{};
};

/// A parameter of a starter space.
struct DraftParameter {
  std::string name;
  std::string origin;  ///< the template parameter or the macro; empty if it only shapes the launch
  std::vector<std::string> values;
  std::string default_value;
  std::string note{};
};

/// A starter space, before it is written as YAML.
struct Draft {
  Entry kernel;
  std::vector<std::string> defines;
  std::vector<Entry> sizes;
  std::vector<DraftParameter> parameters;
  std::vector<Entry> constraints;
  std::vector<Entry> launch;
  std::vector<Entry> arguments;
};

/// `macros` are those that this kernel depends on.
Draft draft_space(const Kernel& kernel, const std::vector<Macro>& macros);

}  // namespace autotune::init
