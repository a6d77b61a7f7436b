// The operators and functions of expressions, each with its meaning on integers and in double.
#pragma once

#include <cmath>
#include <string_view>

#include "expr/checked_arithmetic.hpp"

namespace autotune {

using tuned::detail::Checked;

/// A unary operation ignores `b`.
struct Operation {
  std::string_view name;  ///< of its function or operator in checked_arithmetic.hpp
  Checked (*on_integers)(Checked a, Checked b);
  double (*on_reals)(double a,
                     double b) = nullptr;  ///< if null, it works on integers even in a real expression
  std::string_view real_code{};            ///< the body of on_reals, for generated code
};

namespace op {

// NOLINTBEGIN(bugprone-macro-parentheses): an operator cannot be put in parentheses
#define AUTOTUNE_PREFIX(symbol) #symbol, [](Checked a, Checked) { return symbol a; }
#define AUTOTUNE_INFIX(symbol) #symbol, [](Checked a, Checked b) { return a symbol b; }
// NOLINTEND(bugprone-macro-parentheses)
#define AUTOTUNE_UNARY(name) #name, [](Checked a, Checked) { return tuned::detail::name(a); }
#define AUTOTUNE_BINARY(name) #name, tuned::detail::name
#define AUTOTUNE_REAL(code) [](double a, [[maybe_unused]] double b) -> double { return code; }, #code

inline constexpr Operation add{AUTOTUNE_INFIX(+), AUTOTUNE_REAL(a + b)};
inline constexpr Operation subtract{AUTOTUNE_INFIX(-), AUTOTUNE_REAL(a - b)};
inline constexpr Operation multiply{AUTOTUNE_INFIX(*), AUTOTUNE_REAL((a * b))};
inline constexpr Operation divide{AUTOTUNE_INFIX(/), AUTOTUNE_REAL(a / b)};
inline constexpr Operation modulo{AUTOTUNE_INFIX(%), AUTOTUNE_REAL(::fmod(a, b))};
inline constexpr Operation floor_div{AUTOTUNE_BINARY(floor_div), AUTOTUNE_REAL(::floor(a / b))};
inline constexpr Operation ceil_div{AUTOTUNE_BINARY(ceil_div), AUTOTUNE_REAL(::ceil(a / b))};
inline constexpr Operation round_up{AUTOTUNE_BINARY(round_up), AUTOTUNE_REAL(::ceil(a / b) * b)};
inline constexpr Operation power{AUTOTUNE_BINARY(power), AUTOTUNE_REAL(::pow(a, b))};
inline constexpr Operation negative{AUTOTUNE_PREFIX(-), AUTOTUNE_REAL(-a)};
inline constexpr Operation minimum{AUTOTUNE_BINARY(minimum), AUTOTUNE_REAL(::fmin(a, b))};
inline constexpr Operation maximum{AUTOTUNE_BINARY(maximum), AUTOTUNE_REAL(::fmax(a, b))};
inline constexpr Operation below{AUTOTUNE_INFIX(<), AUTOTUNE_REAL(a < b)};
inline constexpr Operation at_most{AUTOTUNE_INFIX(<=), AUTOTUNE_REAL(a <= b)};
inline constexpr Operation above{AUTOTUNE_INFIX(>), AUTOTUNE_REAL(a > b)};
inline constexpr Operation at_least{AUTOTUNE_INFIX(>=), AUTOTUNE_REAL(a >= b)};
inline constexpr Operation equal{AUTOTUNE_INFIX(==), AUTOTUNE_REAL(a == b)};
inline constexpr Operation unequal{AUTOTUNE_INFIX(!=), AUTOTUNE_REAL(a != b)};
inline constexpr Operation logical_not{AUTOTUNE_PREFIX(!), AUTOTUNE_REAL(a == 0)};
inline constexpr Operation logical_and{AUTOTUNE_INFIX(&&), AUTOTUNE_REAL(a != 0 && b != 0)};
inline constexpr Operation logical_or{AUTOTUNE_INFIX(||), AUTOTUNE_REAL(a != 0 || b != 0)};
inline constexpr Operation shift_left{AUTOTUNE_INFIX(<<)};
inline constexpr Operation shift_right{AUTOTUNE_INFIX(>>)};
inline constexpr Operation bitwise_and{AUTOTUNE_INFIX(&)};
inline constexpr Operation bitwise_or{AUTOTUNE_INFIX(|)};
inline constexpr Operation bitwise_xor{AUTOTUNE_INFIX(^)};
inline constexpr Operation bitwise_not{AUTOTUNE_PREFIX(~)};
inline constexpr Operation is_pow2{AUTOTUNE_UNARY(is_pow2)};

#undef AUTOTUNE_PREFIX
#undef AUTOTUNE_INFIX
#undef AUTOTUNE_UNARY
#undef AUTOTUNE_BINARY
#undef AUTOTUNE_REAL

}  // namespace op
}  // namespace autotune
