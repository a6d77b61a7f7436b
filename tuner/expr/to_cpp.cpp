// Writes an expression as C++ on the type `Checked`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/erase.hpp>

#include "embedded/checked_arithmetic.hpp"
#include "expr/names.hpp"
#include "expr/term.hpp"

namespace autotune {
namespace {

using CodeOf = std::function<std::string(Slot)>;

/// How tightly code binds, from loosest to tightest. This is stricter than C++'s precedence: it also puts
/// parentheses where compilers warn without them, as in `a && b || c` and `a << b + c`.
enum class Tightness : uint8_t { bitwise, logical, comparison, sum, product, unary, primary };

struct CppOperator {
  const Operation* operation;
  Tightness result;
  Tightness operand;  ///< an operand that binds more loosely gets parentheses
};

constexpr auto cpp_operators = [] {
  using enum Tightness;
  return std::to_array<CppOperator>({{&op::negative, unary, primary},
                                     {&op::bitwise_not, unary, primary},
                                     {&op::logical_not, comparison, primary},
                                     {&op::multiply, product, unary},
                                     {&op::divide, product, unary},
                                     {&op::modulo, product, unary},
                                     {&op::add, sum, product},
                                     {&op::subtract, sum, product},
                                     {&op::below, comparison, sum},
                                     {&op::at_most, comparison, sum},
                                     {&op::above, comparison, sum},
                                     {&op::at_least, comparison, sum},
                                     {&op::equal, comparison, sum},
                                     {&op::unequal, comparison, sum},
                                     {&op::logical_and, logical, comparison},
                                     {&op::logical_or, logical, comparison},
                                     {&op::shift_left, bitwise, unary},
                                     {&op::shift_right, bitwise, unary},
                                     {&op::bitwise_and, bitwise, unary},
                                     {&op::bitwise_or, bitwise, unary},
                                     {&op::bitwise_xor, bitwise, unary}});
}();

/// Null unless the term is written with an operator.
const CppOperator* cpp_operator_of(const Term& term) {
  const auto* found = std::ranges::find(cpp_operators, term.operation, &CppOperator::operation);
  return term.kind == Term::Kind::call && found != cpp_operators.end() ? found : nullptr;
}

bool needs_parentheses(const CppOperator& outer, const Term& operand, bool is_left) {
  const CppOperator* inner = cpp_operator_of(operand);
  if (inner == nullptr || inner->result >= outer.operand) return false;
  const bool is_arithmetic = outer.result == Tightness::sum || outer.result == Tightness::product;
  const bool continues_chain =
      is_arithmetic ? inner->result == outer.result : inner == &outer && outer.result == Tightness::logical;
  return !is_left || !continues_chain;
}

std::string integer_code(const Term& term, const CodeOf& code_of) {
  if (term.kind == Term::Kind::integer) return integer_literal(term.value);
  if (term.kind == Term::Kind::slot) return code_of(static_cast<Slot>(term.value));
  if (term.kind != Term::Kind::call && term.kind != Term::Kind::choice) return "failure()";

  const CppOperator* written = cpp_operator_of(term);
  std::vector<std::string> operands;
  for (const Term& operand : term.operands) {
    const bool is_enclosed = written != nullptr && needs_parentheses(*written, operand, operands.empty());
    const std::string code = integer_code(operand, code_of);
    operands.push_back(is_enclosed ? "(" + code + ")" : code);
  }
  // On literals alone, C++ would use its own unchecked arithmetic.
  if (std::ranges::all_of(term.operands, [](const Term& each) { return each.kind == Term::Kind::integer; }))
    operands[0] = fmt::format("Checked({})", operands[0]);
  if (written == nullptr) {
    return fmt::format("{}({})", term.kind == Term::Kind::choice ? "choose" : term.operation->name,
                       fmt::join(operands, ", "));
  }
  return operands.size() == 1 ? fmt::format("{}{}", term.operation->name, operands[0])
                              : fmt::format("{} {} {}", operands[0], term.operation->name, operands[1]);
}

std::string real_code(const Term& term, const CodeOf& code_of) {
  const auto operand = [&](size_t index) { return real_code(term.operands[index], code_of); };
  if (term.kind == Term::Kind::integer) return fmt::format("double({})", integer_literal(term.value));
  if (term.kind == Term::Kind::slot) return fmt::format("double({})", code_of(static_cast<Slot>(term.value)));
  if (term.kind == Term::Kind::real) {
    return std::isinf(term.real) ? "::exp(1e9)" : fmt::format("{:a}", term.real);  // NVRTC has no INFINITY
  }
  if (term.kind == Term::Kind::choice) {
    return fmt::format("({} != 0 ? {} : {})", operand(0), operand(1), operand(2));
  }
  if (term.kind == Term::Kind::call && term.operation->on_reals != nullptr) {
    const bool is_binary = term.operands.size() > 1;
    // These operators mean the same on doubles as their `on_reals` does.
    const std::array plain{&op::add, &op::subtract, &op::multiply, &op::divide};
    if (std::ranges::count(plain, term.operation) > 0)
      return fmt::format("({} {} {})", operand(0), term.operation->name, operand(1));
    return fmt::format("[](double a{}) -> double {{ return {}; }}({}{})", is_binary ? ", double b" : "",
                       term.operation->real_code, operand(0), is_binary ? ", " + operand(1) : "");
  }
  return fmt::format(R"([](Checked a) {{ return a.ok ? double(a.value) : ::nan(""); }}({}))",
                     integer_code(term, code_of));
}

}  // namespace

std::string Expression::to_cpp(const CodeOf& code_of) const { return integer_code(root(), code_of); }
std::string Expression::to_real_cpp(const CodeOf& code_of) const { return real_code(root(), code_of); }

std::string checked_arithmetic_source() {
  return boost::erase_first_copy(std::string(embedded::checked_arithmetic), "#pragma once\n");
}

}  // namespace autotune
