// What the names in an expression mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expr/term.hpp"

namespace autotune {

/// A name that an expression may read.
struct Variable {
  std::string name;
  Slot slot = 0;
  std::optional<int64_t> constant{};  ///< if set, it has no slot
  std::vector<int64_t> words{};       ///< a word parameter's values
  std::string refusal{};              ///< if not empty: why it cannot be read here, and the remedy
};

/// The names and words that an expression may use where it stands in the space.
struct Scope {
  std::vector<Variable> variables{};
  std::vector<std::string> words{};
  bool is_real = false;  ///< fractions and `inf` are allowed
  std::vector<std::string>
      choices{};  ///< if not empty, the expression names one of these and gives its index

  const Variable* find(std::string_view name) const;
};

/// Turns names into slots and constants, and checks that words and numbers are kept apart. Throws InputError
/// without a location.
Term bind_names(const Term& syntax, const Scope& scope);

}  // namespace autotune
