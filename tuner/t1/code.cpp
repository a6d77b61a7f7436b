#include "t1/code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "expr/limits.hpp"
#include "expr/names.hpp"

namespace autotune::t1 {
namespace {

using Level = Code::Level;

Code spell(const std::string& a, std::string_view symbol, const std::string& b, Level level, Sign sign) {
  // Some translations repeat their operands, so nesting them could grow the text exponentially.
  if (a.size() + b.size() > limit::expression_terms * 32)
    throw InputError("it is too long once it is written with integers; split or simplify it");
  return {fmt::format("{} {} {}", a, symbol, b), level, sign};
}

Code as_truth(Code code) {
  code.is_truth = true;
  return code;
}

}  // namespace

Code Code::integer(int64_t value) {
  const Sign above_negative = value > 0 ? Sign::positive : Sign::not_negative;
  return {integer_literal(value), Level::atom, value < 0 ? Sign::any : above_negative,
          value == 0 || value == 1, value};
}

Code operate(std::string_view symbol, const Code& a, const Code& b) {
  const Sign least = std::min(a.sign, b.sign);
  if (symbol == "+" || symbol == "-") {
    if (b.constant == 0) return a;
    const Sign sign = symbol == "-" || least == Sign::any ? Sign::any : std::max(a.sign, b.sign);
    return spell(a.at(Level::sum), symbol, b.at(Level::product), Level::sum, sign);
  }
  if (symbol == "*" && a.constant == 1) return b;
  if ((symbol == "*" || symbol == "//") && b.constant == 1) return a;
  // A space's % truncates, whereas Python's rounds down, so they differ for negative operands.
  if (symbol == "%" && least == Sign::any) return operate("-", a, operate("*", operate("//", a, b), b));
  const Sign maybe_zero = std::min(least, Sign::not_negative);
  if (symbol == "*") return spell(a.at(Level::product), "*", b.at(Level::atom), Level::product, least);
  if (symbol == "//" || symbol == "%")
    return spell(a.at(Level::product), symbol, b.at(Level::atom), Level::product, maybe_zero);
  if (symbol == "**") return spell(a.at(Level::atom), "**", b.at(Level::atom), Level::product, a.sign);
  return spell(a.at(Level::atom), symbol == "^" ? "xor" : symbol, b.at(Level::atom), Level::bitwise,
               maybe_zero);
}

Code compare(std::string_view symbol, const Code& a, const Code& b) {
  return as_truth(spell(a.at(Level::sum), symbol, b.at(Level::sum), Level::comparison, Sign::not_negative));
}

Code join(std::string_view word, const Code& a, const Code& b) {
  const bool is_and = word == "and";
  if (a.constant) return (*a.constant != 0) == is_and ? truth(b) : truth(a);
  if (b.constant && (*b.constant != 0) == is_and) return truth(a);
  const Level level = is_and ? Level::both : Level::either;
  return as_truth(spell(a.at(level), word, b.at(level), level, Sign::not_negative));
}

Code truth(const Code& a) {
  if (a.constant) return Code::integer(*a.constant != 0 ? 1 : 0);
  return a.is_truth ? a : compare("!=", a, Code::integer(0));
}

Code negate(const Code& a) {
  if (a.constant) return Code::integer(*a.constant == 0 ? 1 : 0);
  return {"not " + a.at(Level::atom), Level::comparison, Sign::not_negative, true};
}

Code choose(const Code& test, const Code& a, const Code& b) {
  if (a.is_truth && b.is_truth) {
    if (a.constant == 1) return join("or", test, b);
    if (b.constant == 0) return join("and", test, a);
    if (a.constant == 0) return join("and", negate(test), b);
    if (b.constant == 1) return join("or", negate(test), a);
  }
  Code result = spell(test.at(Level::either) + " ? " + a.at(Level::either), ":", b.text, Level::choice,
                      std::min(a.sign, b.sign));
  result.is_truth = a.is_truth && b.is_truth;
  return result;
}

Code call(std::string_view function, const Code& a, const Code& b) {
  if (function == "ceil_div" && b.constant == 1) return a;
  return {fmt::format("{}({}, {})", function, a.text, b.text), Level::atom,
          function == "max" ? std::max(a.sign, b.sign) : std::min(a.sign, b.sign)};
}

bool Fraction::may_be_rounded() const {
  return !bottom.constant || !std::has_single_bit(static_cast<uint64_t>(*bottom.constant));
}

std::optional<Fraction> operate(std::string_view symbol, const Fraction& a, const Fraction& b) {
  const bool is_float = a.is_float || b.is_float;
  if (!is_float && symbol != "/") {
    if (symbol == "**" && b.top.sign == Sign::any) return {};
    return Fraction{operate(symbol, a.top, b.top)};
  }
  const Code bottom = operate("*", a.bottom, b.bottom);
  if (symbol == "*") return Fraction{operate("*", a.top, b.top), bottom, true};
  const Code left = operate("*", a.top, b.bottom);
  const Code right = operate("*", b.top, a.bottom);
  if (symbol == "+" || symbol == "-" || symbol == "%")
    return Fraction{operate(symbol, left, right), bottom, true};
  if (symbol == "//") return Fraction{operate(symbol, left, right), Code::integer(1), true};
  if (symbol != "/") return {};
  if (right.sign == Sign::positive) return Fraction{left, right, true};
  // This way of computing the sign is an error for a divisor of 0, as the division itself must be.
  Code magnitude =
      right.sign == Sign::any ? call("max", right, operate("-", Code::integer(0), right)) : right;
  magnitude.sign = Sign::positive;
  return Fraction{operate("*", left, operate("//", right, magnitude)), magnitude, true};
}

Code compare(std::string_view symbol, const Fraction& a, const Fraction& b) {
  const auto scaled = [](const Code& top, const Code& by) {
    return top.constant == 0 ? top : operate("*", top, by);
  };
  return compare(symbol, scaled(a.top, b.bottom), scaled(b.top, a.bottom));
}

Fraction choose(const Code& test, const Fraction& a, const Fraction& b) {
  return {choose(test, a.top, b.top),
          a.bottom.text == b.bottom.text ? a.bottom : choose(test, a.bottom, b.bottom),
          a.is_float || b.is_float};
}

}  // namespace autotune::t1
