#include "expr/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "expr/names.hpp"

namespace autotune {
namespace {

class Binder {
 public:
  explicit Binder(const Scope& scope) : scope_(scope) {}

  Term number(const Term& term, bool is_real) const {
    switch (term.kind) {
      case Term::Kind::real:
        if (is_real) return term;
        throw InputError(fmt::format("{} is not a 64-bit integer; write a whole number{}", term.text,
                                     term.real < 0x1p63 ? ", as in n * 3 / 2" : " below 2**63"));
      case Term::Kind::name:
        return named_number(term.text);
      case Term::Kind::quoted:
        throw InputError(fmt::format("'{}' is a word; compare it with a word parameter", term.text));
      case Term::Kind::choice:
        return Term::choice(number(term.operands[0], is_real), number(term.operands[1], is_real),
                            number(term.operands[2], is_real));
      case Term::Kind::call:
        return call(term, is_real && term.operation->on_reals != nullptr);
      default:
        return term;
    }
  }

  /// Gives an index into the scope's choices.
  Term choice(const Term& term) const {
    if (term.kind == Term::Kind::choice) {
      return Term::choice(number(term.operands[0], false), choice(term.operands[1]),
                          choice(term.operands[2]));
    }
    const Variable* parameter = word_parameter(term);
    if (parameter == nullptr) return Term::integer(index_of(term, scope_.choices));
    std::optional<Term> result;
    for (const int64_t word : parameter->words) {
      Term index = Term::integer(index_of({.text = scope_.words[word]}, scope_.choices));
      Term test = Term::call(op::equal, read(*parameter), Term::integer(word));
      // Even a lone word is tested, so that the parameter counts as used.
      Term otherwise = result ? std::move(*result) : index;
      result = Term::choice(std::move(test), std::move(index), std::move(otherwise));
    }
    return *result;
  }

 private:
  static Term read(const Variable& variable) {
    if (!variable.refusal.empty()) throw InputError(fmt::format("'{}' {}", variable.name, variable.refusal));
    return variable.constant ? Term::integer(*variable.constant)
                             : Term{.kind = Term::Kind::slot, .value = variable.slot};
  }

  static int64_t index_of(const Term& word, const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, word.text);
    if (found != choices.end()) return found - choices.begin();
    const std::string what = word.text.empty() ? "a number" : fmt::format("'{}'", word.text);
    throw InputError(
        fmt::format("{} is not one of the possible words; {}", what, suggest(word.text, choices)));
  }

  Term named_number(const std::string& name) const {
    if (const Variable* variable = scope_.find(name)) {
      if (variable->words.empty()) return read(*variable);
      throw InputError(fmt::format("'{0}' is a word, not a number; compare it, as in {0} == {1}", name,
                                   scope_.words[variable->words.front()]));
    }
    if (name == left_to_fill)
      throw InputError(fmt::format("{} is yet to be filled in; write the value here", name));
    std::vector<std::string> names;
    for (const Variable& variable : scope_.variables) {
      if (variable.refusal.empty()) names.push_back(variable.name);
    }
    throw InputError(
        fmt::format("unknown name '{}'; {}", name, names.empty() ? "write a number" : suggest(name, names)));
  }

  Term call(const Term& term, bool is_real) const {
    std::vector<std::string> words;
    if (term.operation == &op::equal || term.operation == &op::unequal) {
      for (const Term& operand : term.operands) collect_words(operand, words);
    }
    Term bound{.kind = Term::Kind::call, .operation = term.operation};
    for (const Term& operand : term.operands) {
      bound.operands.push_back(words.empty() ? number(operand, is_real) : word(operand, words));
    }
    return bound;
  }

  /// Gives an index into the scope's words. Here a word wins over a number of the same name.
  Term word(const Term& term, const std::vector<std::string>& possible) const {
    if (term.kind == Term::Kind::choice) {
      return Term::choice(number(term.operands[0], false), word(term.operands[1], possible),
                          word(term.operands[2], possible));
    }
    const Variable* parameter = word_parameter(term);
    if (parameter != nullptr) return read(*parameter);
    return Term::integer(index_of({.text = possible[index_of(term, possible)]}, scope_.words));
  }

  /// Appends the values of the word parameters that the term can give.
  void collect_words(const Term& term, std::vector<std::string>& words) const {
    if (term.kind == Term::Kind::choice) {
      collect_words(term.operands[1], words);
      collect_words(term.operands[2], words);
    } else if (const Variable* parameter = word_parameter(term)) {
      for (const int64_t index : parameter->words) words.push_back(scope_.words[index]);
    }
  }

  const Variable* word_parameter(const Term& term) const {
    const Variable* variable = term.kind == Term::Kind::name ? scope_.find(term.text) : nullptr;
    return variable != nullptr && !variable->words.empty() ? variable : nullptr;
  }

  const Scope& scope_;
};

}  // namespace

const Variable* Scope::find(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

Term bind_names(const Term& syntax, const Scope& scope) {
  const Binder binder(scope);
  return scope.choices.empty() ? binder.number(syntax, scope.is_real) : binder.choice(syntax);
}

}  // namespace autotune
