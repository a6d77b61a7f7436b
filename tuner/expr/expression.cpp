#include "expr/expression.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "embedded/checked_arithmetic.hpp"
#include "expr/names.hpp"
#include "expr/parser.hpp"
#include "expr/scope.hpp"

namespace autotune {

struct Expression::Tree {
  Term root;
  std::string text;
  Location where{};
  std::vector<Slot> slots{};
  Scope read{};  ///< the variables of `slots`, for messages
};

namespace {

using CodeOf = std::function<std::string(Slot)>;

/// The innermost operation that makes the term fail.
const Term* culprit_of(const Term& term, std::span<const int64_t> values) {
  if (term.kind == Term::Kind::choice) {
    const Checked test = value_of(term.operands[0], values);
    if (test.ok) return culprit_of(term.operands[test.value != 0 ? 1 : 2], values);
  }
  for (const Term& operand : term.operands) {
    if (!value_of(operand, values).ok) return culprit_of(operand, values);
  }
  return &term;
}

std::string_view cause_of(const Term& culprit, std::span<const int64_t> values) {
  if (culprit.kind != Term::Kind::call) return "is not an integer";
  const int64_t right = value_of(culprit.operands.back(), values).value;
  const bool is_shift = culprit.operation == &op::shift_left || culprit.operation == &op::shift_right;
  if (is_shift && (right < 0 || right > 63)) return "overflows: it shifts by a count outside 0 to 63";
  if (culprit.operation == &op::power && right < 0) return "has a negative exponent";
  return right == 0 ? "has a division by zero" : "overflows 64 bits";
}

bool has_infinity(const Term& term) {
  return std::isinf(term.real) || std::ranges::any_of(term.operands, has_infinity);
}

std::string integer_code(const Term& term, const CodeOf& code_of) {
  std::vector<std::string> operands;
  operands.reserve(term.operands.size());
  for (const Term& operand : term.operands) operands.push_back(integer_code(operand, code_of));
  switch (term.kind) {
    case Term::Kind::integer:
      return fmt::format("::tuned::detail::exactly({})", integer_literal(term.value));
    case Term::Kind::slot:
      return fmt::format("::tuned::detail::exactly({})", code_of(static_cast<Slot>(term.value)));
    case Term::Kind::call:
      return fmt::format("::tuned::detail::{}({})", term.operation->name, fmt::join(operands, ", "));
    case Term::Kind::choice:
      return fmt::format("::tuned::detail::choose({})", fmt::join(operands, ", "));
    default:
      return "::tuned::detail::failure()";
  }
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
    return fmt::format("[](double a{}) -> double {{ return {}; }}({}{})", is_binary ? ", double b" : "",
                       term.operation->real_code, operand(0), is_binary ? ", " + operand(1) : "");
  }
  return fmt::format(R"([](::tuned::detail::Checked a) {{ return a.ok ? double(a.value) : ::nan(""); }}({}))",
                     integer_code(term, code_of));
}

}  // namespace

Expression::Expression() {
  static const auto zero = std::make_shared<const Tree>(Tree{Term::integer(0), "0"});
  tree_ = zero;
}

Expression Expression::constant(int64_t value) {
  Expression expression;
  expression.tree_ = std::make_shared<const Tree>(Tree{Term::integer(value), std::to_string(value)});
  return expression;
}

Expression Expression::stand_in(std::string text) {
  Expression expression;
  expression.tree_ = std::make_shared<const Tree>(Tree{Term::integer(0), std::move(text)});
  return expression;
}

Expression Expression::parse(std::string_view text, const Scope& scope, const Location& where) {
  Tree tree{.text = single_spaced(text), .where = where};
  try {
    tree.root = bind_names(parse_syntax(tree.text), scope);
  } catch (const InputError& mistake) {
    throw InputError(where, fmt::format("in {}: {}", excerpt(tree.text), mistake.what()));
  }
  collect_slots(tree.root, tree.slots);
  std::ranges::sort(tree.slots);
  for (const Variable& variable : scope.variables) {
    const bool has_slot = !variable.constant && variable.refusal.empty();
    if (!has_slot || !std::ranges::binary_search(tree.slots, variable.slot)) continue;
    tree.read.variables.push_back(variable);
    if (!variable.words.empty()) tree.read.words = scope.words;
  }
  Expression expression;
  expression.tree_ = std::make_shared<const Tree>(std::move(tree));
  return expression;
}

int64_t Expression::evaluate(std::span<const int64_t> values) const {
  const Checked result = value_of(root(), values);
  if (result.ok) return result.value;
  throw error(
      values, cause_of(*culprit_of(root(), values), values),
      slots().empty() ? "correct it" : "change it, or rule these values out with an earlier constraint");
}

double Expression::evaluate_real(std::span<const int64_t> values) const {
  const double result = real_value_of(root(), values);
  if (std::isfinite(result) || (std::isinf(result) && names_infinity())) return result;
  throw error(values, "overflows or has a division by zero", "correct it, or write inf for infinity");
}

InputError Expression::error(std::span<const int64_t> values, std::string_view complaint,
                             std::string_view remedy) const {
  std::string settings;
  for (const Variable& variable : tree_->read.variables) {
    const int64_t value = values[variable.slot];
    settings += fmt::format("{} {}={}", settings.empty() ? " with" : "", variable.name,
                            variable.words.empty() ? std::to_string(value) : tree_->read.words.at(value));
  }
  return {where(), fmt::format("{} {}{}; {}", excerpt(text()), complaint, settings, remedy)};
}

std::string Expression::to_cpp(const CodeOf& code_of) const { return integer_code(root(), code_of); }
std::string Expression::to_real_cpp(const CodeOf& code_of) const { return real_code(root(), code_of); }

const std::vector<Slot>& Expression::slots() const { return tree_->slots; }
bool Expression::is_just(Slot slot) const { return root().kind == Term::Kind::slot && root().value == slot; }
const std::string& Expression::text() const { return tree_->text; }
const Location& Expression::where() const { return tree_->where; }
const Term& Expression::root() const { return tree_->root; }
bool Expression::names_infinity() const { return has_infinity(root()); }

std::string_view checked_arithmetic_source() { return embedded::checked_arithmetic; }

}  // namespace autotune
