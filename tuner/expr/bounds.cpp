#include "expr/bounds.hpp"

#include <algorithm>

namespace autotune {
namespace {

constexpr Bounds any_number{tuned::detail::lowest_integer, tuned::detail::highest_integer};
constexpr Bounds any_outcome{any_number.low, any_number.high, true};

Bounds truth_bounds(Bounds a) { return {a.includes(0) ? 0 : 1, a.may_hold() ? 1 : 0, a.may_fail}; }

Bounds choice_bounds(Bounds test, Bounds a, Bounds b) {
  if (!test.includes(0)) b = a;
  if (!test.may_hold()) a = b;
  return {std::min(a.low, b.low), std::max(a.high, b.high), test.may_fail || a.may_fail || b.may_fail};
}

/// For an operation that is monotonic in each operand over these bounds.
Bounds corner_bounds(const Operation& operation, Bounds a, Bounds b) {
  Bounds result{any_number.high, any_number.low};
  for (const int64_t x : {a.low, a.high}) {
    for (const int64_t y : {b.low, b.high}) {
      const Checked corner = operation.on_integers({x, true}, {y, true});
      if (!corner.ok) return any_outcome;
      result = {std::min<int64_t>(result.low, corner.value), std::max<int64_t>(result.high, corner.value)};
    }
  }
  return result;
}

Bounds division_bounds(const Operation& operation, Bounds a, Bounds b) {
  const bool is_natural = a.low >= 0 && b.low > 0;
  if (&operation == &op::modulo) {
    if (is_natural && a.high < b.low) return {a.low, a.high};
    return is_natural ? Bounds{0, std::min(a.high, b.high - 1)}
                      : Bounds{any_number.low, any_number.high, b.includes(0)};
  }
  if (b.includes(0)) return any_outcome;
  if (&operation != &op::round_up) return corner_bounds(operation, a, b);
  return is_natural ? corner_bounds(op::add, a, {0, b.high}) : any_outcome;
}

/// Takes no account of the operands' own failures.
Bounds call_bounds(const Operation& operation, Bounds a, Bounds b) {
  const auto is_any_of = [&](const auto&... others) { return ((&operation == &others) || ...); };
  if (a.low == a.high && b.low == b.high) {
    const Checked exact = operation.on_integers({a.low, true}, {b.low, true});
    return {exact.value, exact.value, !exact.ok};
  }
  if (is_any_of(op::equal, op::unequal, op::logical_not)) {
    const bool overlap = a.low <= b.high && b.low <= a.high;
    return overlap ? Bounds{0, 1} : corner_bounds(operation, a, b);
  }
  if (is_any_of(op::is_pow2)) return {0, 1};
  if (is_any_of(op::divide, op::floor_div, op::ceil_div, op::modulo, op::round_up)) {
    return division_bounds(operation, a, b);
  }
  if (is_any_of(op::bitwise_and, op::bitwise_or, op::bitwise_xor)) {
    const Bounds sum = corner_bounds(op::add, a, b);
    return a.low >= 0 && b.low >= 0 && !sum.may_fail ? Bounds{0, sum.high} : any_number;
  }
  if (is_any_of(op::power) && a.low < 0) return any_outcome;
  return corner_bounds(operation, a, b);
}

}  // namespace

Bounds bounds_of(const Term& term, std::span<const Bounds> slots) {
  if (term.kind == Term::Kind::slot) return slots[term.value];
  if (term.operands.empty()) return {term.value, term.value};
  const Bounds a = bounds_of(term.operands[0], slots);
  const Bounds b = term.operands.size() > 1 ? bounds_of(term.operands[1], slots) : Bounds{};
  if (term.kind == Term::Kind::choice) return choice_bounds(a, b, bounds_of(term.operands[2], slots));
  if (term.operation == &op::logical_and) return choice_bounds(a, truth_bounds(b), {0, 0});
  if (term.operation == &op::logical_or) return choice_bounds(a, {1, 1}, truth_bounds(b));
  Bounds result = call_bounds(*term.operation, a, b);
  result.may_fail = result.may_fail || a.may_fail || b.may_fail;
  return result;
}

}  // namespace autotune
