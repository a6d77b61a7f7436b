#include "expr/expression.hpp"

#include <fmt/format.h>

#include <algorithm>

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

/// The innermost operation that makes the term fail.
const Term* failing_term(const Term& term, std::span<const int64_t> values) {
  if (term.kind == Term::Kind::choice) {
    const Checked test = value_of(term.operands[0], values);
    if (test.ok) return failing_term(term.operands[test.value != 0 ? 1 : 2], values);
  }
  for (const Term& operand : term.operands) {
    if (!value_of(operand, values).ok) return failing_term(operand, values);
  }
  return &term;
}

std::string_view cause_of(const Term& failing, std::span<const int64_t> values) {
  if (failing.kind != Term::Kind::call) return "is not an integer";
  const int64_t right = value_of(failing.operands.back(), values).value;
  const bool is_shift = failing.operation == &op::shift_left || failing.operation == &op::shift_right;
  if (is_shift && (right < 0 || right > 63)) return "overflows: it shifts by a count outside 0 to 63";
  if (failing.operation == &op::power && right < 0) return "has a negative exponent";
  return right == 0 ? "has a division by zero" : "overflows 64 bits";
}

bool has_infinity(const Term& term) {
  return std::isinf(term.real) || std::ranges::any_of(term.operands, has_infinity);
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

Expression Expression::placeholder(std::string text) {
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
      values, cause_of(*failing_term(root(), values), values),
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

const std::vector<Slot>& Expression::slots() const { return tree_->slots; }
bool Expression::is_just(Slot slot) const { return root().kind == Term::Kind::slot && root().value == slot; }
const std::string& Expression::text() const { return tree_->text; }
const Location& Expression::where() const { return tree_->where; }
const Term& Expression::root() const { return tree_->root; }
bool Expression::names_infinity() const { return has_infinity(root()); }

}  // namespace autotune
