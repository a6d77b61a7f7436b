#include "expr/term.hpp"

#include <algorithm>

namespace autotune {
namespace {

void adopt(Term& parent, Term operand) {
  parent.depth = std::max(parent.depth, operand.depth + 1);
  parent.terms += operand.terms;
  parent.operands.push_back(std::move(operand));
}

}  // namespace

Term Term::call(const Operation& operation, Term a, std::optional<Term> b) {
  Term term{.kind = Kind::call, .operation = &operation};
  adopt(term, std::move(a));
  if (b) adopt(term, std::move(*b));
  return term;
}

Term Term::choice(Term test, Term a, Term b) {
  Term term{.kind = Kind::choice};
  for (Term* operand : {&test, &a, &b}) adopt(term, std::move(*operand));
  return term;
}

Checked value_of(const Term& term, std::span<const int64_t> values) {
  const auto operand = [&](size_t index) { return value_of(term.operands[index], values); };
  switch (term.kind) {
    case Term::Kind::integer:
      return term.value;
    case Term::Kind::slot:
      return values[term.value];
    case Term::Kind::call:
      return term.operation->on_integers(operand(0), term.operands.size() > 1 ? operand(1) : Checked{});
    case Term::Kind::choice:
      return tuned::detail::choose(operand(0), operand(1), operand(2));
    default:
      return tuned::detail::failure();
  }
}

double real_value_of(const Term& term, std::span<const int64_t> values) {
  const auto operand = [&](size_t index) { return real_value_of(term.operands[index], values); };
  if (term.kind == Term::Kind::real) return term.real;
  if (term.kind == Term::Kind::choice) return operand(0) != 0 ? operand(1) : operand(2);
  if (term.kind == Term::Kind::call && term.operation->on_reals != nullptr) {
    return term.operation->on_reals(operand(0), term.operands.size() > 1 ? operand(1) : 0);
  }
  const Checked result = value_of(term, values);
  return result.ok ? static_cast<double>(result.value) : std::nan("");
}

void collect_slots(const Term& term, std::vector<Slot>& slots) {
  if (term.kind == Term::Kind::slot && std::ranges::find(slots, term.value) == slots.end()) {
    slots.push_back(static_cast<Slot>(term.value));
  }
  for (const Term& operand : term.operands) collect_slots(operand, slots);
}

}  // namespace autotune
