// Writes a space's expressions, with few parentheses, and with Python's meaning for `%` and `/`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace autotune::t1 {

/// What is known about an expression's sign.
enum class Sign : uint8_t { any, not_negative, positive };

/// An integer expression in a space's syntax. `level` is the precedence of its outermost operator.
struct Code {
  enum class Level : uint8_t { choice, either, both, comparison, bitwise, sum, product, atom };

  std::string text;
  Level level = Level::atom;
  Sign sign = Sign::any;
  bool is_truth = false;  ///< its value is always 0 or 1
  std::optional<int64_t> constant{};

  static Code integer(int64_t value);
  /// The text, in parentheses if it binds less tightly than `least`.
  std::string at(Level least) const { return level < least ? "(" + text + ")" : text; }
};

/// Any of Python's binary operators on integers but `/`. An exponent must not be negative.
Code operate(std::string_view symbol, const Code& a, const Code& b);
Code compare(std::string_view symbol, const Code& a, const Code& b);
/// `word` is "and" or "or". The result is 0 or 1.
Code join(std::string_view word, const Code& a, const Code& b);
Code truth(const Code& a);
Code negate(const Code& a);
Code choose(const Code& test, const Code& a, const Code& b);
/// min, max or ceil_div.
Code call(std::string_view function, const Code& a, const Code& b);

/// A number that depends on parameters. A space's expressions have only integers, so a Python float is
/// represented as a fraction.
struct Fraction {
  Code top;
  Code bottom = Code::integer(1);  ///< positive
  bool is_float = false;

  /// Whether Python, which computes in double, may get a different value than this exact fraction.
  bool may_be_rounded() const;
};

/// Nothing if a space's operators cannot express the result.
std::optional<Fraction> operate(std::string_view symbol, const Fraction& a, const Fraction& b);
Code compare(std::string_view symbol, const Fraction& a, const Fraction& b);
Fraction choose(const Code& test, const Fraction& a, const Fraction& b);

}  // namespace autotune::t1
