// The tree of an expression.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expr/expression.hpp"
#include "expr/operations.hpp"

namespace autotune {

/// A node of an expression's syntax tree.
struct Term {
  enum class Kind : uint8_t {
    integer,
    real,  ///< a number that is not a 64-bit integer
    slot,
    call,
    choice,  ///< `?:`
    name,    ///< bind_names() replaces this and `quoted`
    quoted
  };

  Kind kind = Kind::integer;
  int64_t value = 0;  ///< the integer or the slot
  double real = 0;
  const Operation* operation = nullptr;
  std::vector<Term> operands{};
  std::string text{};  ///< of a number or a name, as written
  size_t depth = 1;
  size_t terms = 1;

  static Term integer(int64_t value) { return {.value = value}; }
  static Term call(const Operation& operation, Term a, std::optional<Term> b = {});
  static Term choice(Term test, Term a, Term b);
};

Checked value_of(const Term& term, std::span<const int64_t> values);

/// NaN if an integer operation within it fails.
double real_value_of(const Term& term, std::span<const int64_t> values);

/// Appends the slots that it reads and that are not yet in `slots`, from left to right.
void collect_slots(const Term& term, std::vector<Slot>& slots);

}  // namespace autotune
