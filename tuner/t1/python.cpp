#include "t1/python.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "expr/lexer.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"

namespace autotune::t1 {
namespace {

Object number_of(const std::string& text) {
  const Term term = parse_number(text);
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (!is_hex && text.find_first_of(".eE") != std::string::npos) return {term.real};
  if (term.kind == Term::Kind::real) throw InputError(text + " does not fit 64 bits; use a smaller number");
  return {term.value};
}

Object item_of(const List& items, const Object& index) {
  if (index.as<Fraction>() != nullptr) throw NoFormula();
  const int64_t at = index.integer().value_or(std::ssize(items));
  if (at >= -std::ssize(items) && at < std::ssize(items)) return items[at < 0 ? at + std::ssize(items) : at];
  throw Raised(fmt::format("a list of {} has no item {}; correct the index", items.size(), index.text()));
}

}  // namespace

Code Python::condition(std::string_view text) { return test(parse_python(text)); }

Code Python::integer(std::string_view text) {
  return fraction_of(evaluate({Syntax::Kind::call, "int", {parse_python(text)}})).top;
}

Object Python::evaluate(const Syntax& syntax) {
  const bool had_rounded = std::exchange(has_rounded_, false);
  const size_t loops = loops_;
  Object result;
  try {
    result = compute(syntax);
  } catch (const InputError& error) {
    loops_ = loops;
    has_rounded_ = had_rounded;
    const bool may_be_skipped = dynamic_cast<const Raised*>(&error) != nullptr;
    if (loops > 0 || (!may_be_skipped && dynamic_cast<const NoFormula*>(&error) == nullptr)) throw;
    std::vector<std::string> read;
    find_tunables(syntax, read);
    if (read.empty()) throw;
    const Code table = decide(read, tabulate(syntax, read));
    return table.constant ? Object{*table.constant} : Object{Fraction{table}};
  }
  const auto* fraction = result.as<Fraction>();
  if (has_rounded_ && is_exact && loops == 0 && fraction != nullptr && !fraction->is_float) {
    result = {Fraction{correct(syntax, fraction->top)}};
    has_rounded_ = false;
  }
  has_rounded_ = has_rounded_ || had_rounded;
  return result;
}

Object Python::compute(const Syntax& syntax) {
  const std::vector<Syntax>& operands = syntax.operands;
  List items;
  switch (syntax.kind) {
    case Syntax::Kind::number:
      return number_of(syntax.text);
    case Syntax::Kind::string:
      return {syntax.text};
    case Syntax::Kind::name:
      return look_up(syntax.text);
    case Syntax::Kind::list:
      for (const Syntax& operand : operands) items.push_back(evaluate(operand));
      return {std::move(items)};
    case Syntax::Kind::comprehension:
      ++loops_;
      comprehend(syntax, 1, items);
      --loops_;
      return {std::move(items)};
    case Syntax::Kind::subscript:
      return item_of(list_of(sequence(operands[0])), evaluate(operands[1]));
    case Syntax::Kind::unary:
      return unary(syntax);
    case Syntax::Kind::binary:
      return arithmetic(syntax.text, evaluate(operands[0]), evaluate(operands[1]));
    case Syntax::Kind::comparison:
      return object_of_truth(compare(syntax.text, evaluate(operands[0]), evaluate(operands[1])));
    case Syntax::Kind::logical: {
      const Object left = evaluate(operands[0]);
      const Code holds = truth(left);
      const bool is_and = syntax.text == "and";
      if (holds.constant) return (holds.constant == 1) == is_and ? evaluate(operands[1]) : left;
      const Object right = evaluate(operands[1]);
      const Fraction zero{.top = Code::integer(0), .is_float = fraction_of(left).is_float};
      if (is_and) return branch(holds, right, {zero});
      return branch(holds, fraction_of(left).top.is_truth && !zero.is_float ? Object{true} : left, right);
    }
    case Syntax::Kind::choice: {
      const Code holds = test(operands[0]);
      if (holds.constant) return evaluate(operands[holds.constant == 1 ? 1 : 2]);
      return branch(holds, evaluate(operands[1]), evaluate(operands[2]));
    }
    default:
      return apply(syntax);
  }
}

Object Python::look_up(const std::string& name) const {
  if (const auto known = names.find(name); known != names.end()) return known->second;
  if (const auto known = tunables.find(name); known != tunables.end()) {
    const Tunable& tunable = known->second;
    if (tunable.is_word || tunable.is_position) throw NoFormula();
    Sign sign = Sign::positive;
    for (const Object& value : tunable.values) {
      if (value.integer() <= 0) sign = std::min(sign, value.integer() < 0 ? Sign::any : Sign::not_negative);
    }
    return {Fraction{{tunable.name, Code::Level::atom, sign}}};
  }
  if (const std::optional<bool> truth = parse_boolean(name)) return {*truth};
  std::vector<std::string> choices;
  choices.reserve(tunables.size());
  for (const auto& [other, tunable] : tunables) choices.push_back(other);
  throw InputError(fmt::format("unknown name {}; {}", excerpt(name),
                               choices.empty() ? "write a number" : suggest(name, choices)));
}

Object Python::arithmetic(std::string_view symbol, const Object& a, const Object& b) {
  Object result = operate(symbol, a, b);
  if (result.as<Fraction>() != nullptr &&
      (fraction_of(a).may_be_rounded() || fraction_of(b).may_be_rounded()))
    has_rounded_ = true;
  return result;
}

Object Python::unary(const Syntax& syntax) {
  if (syntax.text == "not") return object_of_truth(negate(test(syntax.operands[0])));
  const Object operand = evaluate(syntax.operands[0]);
  if (syntax.text == "~") return operate("^", operand, {int64_t{-1}});
  return syntax.text == "-" ? operate("-", {false}, operand) : operate("+", operand, {false});
}

Object Python::branch(const Code& test, const Object& a, const Object& b) {
  return {choose(test, fraction_of(a), fraction_of(b))};
}

Object Python::apply(const Syntax& syntax) {
  constexpr std::array reducers{"min", "max", "len", "sum", "list"};
  const bool reduces = syntax.operands.size() == 1 && std::ranges::count(reducers, syntax.text) > 0;
  List arguments;
  arguments.reserve(syntax.operands.size());
  for (const Syntax& operand : syntax.operands)
    arguments.push_back(reduces ? sequence(operand) : evaluate(operand));
  Object result = call(syntax.text, arguments);
  const auto* fraction = result.as<Fraction>();
  if (fraction != nullptr && fraction->may_be_rounded()) has_rounded_ = true;
  return result;
}

Code Python::test(const Syntax& syntax) { return truth(evaluate({Syntax::Kind::call, "bool", {syntax}})); }

Object Python::sequence(const Syntax& syntax) {
  const auto tunable = syntax.kind == Syntax::Kind::name ? tunables.find(syntax.text) : tunables.end();
  const auto hiding = names.find(syntax.text);
  if (tunable != tunables.end() && (hiding == names.end() || hiding->second.as<List>() == nullptr))
    return {tunable->second.values};
  return evaluate(syntax);
}

void Python::comprehend(const Syntax& syntax, size_t clause, List& results) {
  if (clause == syntax.operands.size()) {
    results.push_back(evaluate(syntax.operands.front()));
    if (const auto* inner = results.back().as<List>()) steps_ += inner->size();
    return;
  }
  const Syntax& current = syntax.operands[clause];
  if (current.kind != Syntax::Kind::loop) {
    const Code holds = truth(evaluate(current));
    if (!holds.constant) throw NoFormula();
    if (holds.constant == 1) comprehend(syntax, clause + 1, results);
    return;
  }
  const Object items = sequence(current.operands.front());
  const Binding binding(names, current.text);
  for (const Object& item : list_of(items)) {
    if (++steps_ > limit::values_per_file)
      throw InputError(fmt::format("it is over the limit of {} steps; simplify it", limit::values_per_file));
    binding.set(item);
    comprehend(syntax, clause + 1, results);
  }
}

}  // namespace autotune::t1
