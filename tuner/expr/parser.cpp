#include "expr/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "expr/lexer.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"

namespace autotune {
namespace {

enum class Precedence : uint8_t {
  any,
  either,
  both,
  bit_or,
  bit_xor,
  bit_and,
  comparison,
  shift,
  sum,
  product
};

struct Infix {
  std::string_view symbol;
  Precedence precedence;
  const Operation* operation;
};

constexpr auto infixes = std::to_array<Infix>({
    {"||", Precedence::either, &op::logical_or},
    {"or", Precedence::either, &op::logical_or},
    {"&&", Precedence::both, &op::logical_and},
    {"and", Precedence::both, &op::logical_and},
    {"|", Precedence::bit_or, &op::bitwise_or},
    {"^", Precedence::bit_xor, &op::bitwise_xor},
    {"xor", Precedence::bit_xor, &op::bitwise_xor},
    {"&", Precedence::bit_and, &op::bitwise_and},
    {"==", Precedence::comparison, &op::equal},
    {"!=", Precedence::comparison, &op::unequal},
    {"<", Precedence::comparison, &op::below},
    {"<=", Precedence::comparison, &op::at_most},
    {">", Precedence::comparison, &op::above},
    {">=", Precedence::comparison, &op::at_least},
    {"<<", Precedence::shift, &op::shift_left},
    {">>", Precedence::shift, &op::shift_right},
    {"+", Precedence::sum, &op::add},
    {"-", Precedence::sum, &op::subtract},
    {"*", Precedence::product, &op::multiply},
    {"/", Precedence::product, &op::divide},
    {"//", Precedence::product, &op::floor_div},
    {"%", Precedence::product, &op::modulo},
});

constexpr std::array functions{"min", "max", "ceil_div", "round_up", "is_pow2"};
constexpr std::array function_operations{&op::minimum, &op::maximum, &op::ceil_div, &op::round_up,
                                         &op::is_pow2};

std::optional<Term> named_constant(std::string_view name) {
  if (const std::optional<bool> truth = parse_boolean(name)) return Term::integer(*truth ? 1 : 0);
  if (name != "inf" && name != ".inf") return {};
  return Term{.kind = Term::Kind::real, .real = std::numeric_limits<double>::infinity(), .text = "inf"};
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(tokenize(text)) {}

  Term whole() {
    Term term = conditional();
    if (next().kind != Token::Kind::end) throw unexpected("an operator");
    return term;
  }

 private:
  /// A term, and the operator at its top unless parentheses enclose it.
  struct Operand {
    Term term;
    Precedence top = Precedence::any;
  };

  const Token& next() const { return tokens_[position_]; }

  bool accept(std::string_view symbol) {
    if (next().text != symbol) return false;
    ++position_;
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) throw unexpected(fmt::format("'{}'", symbol));
  }

  InputError unexpected(std::string_view wanted) const {
    static const std::map<std::string_view, std::string_view> remedies{
        {"=", "compare with ==, <= or >="},
        {"if", "write `a if c else b` as `c ? a : b`"},
        {"in", "write `x in (1, 2)` as `x == 1 or x == 2`"},
        {",", "put a list in [brackets], and write numbers like 1_000 or 0.5"}};
    if (next().kind == Token::Kind::end) return InputError(fmt::format("it ends too soon; add {}", wanted));
    const auto remedy = remedies.find(next().text);
    return InputError(fmt::format(
        "unexpected '{}'; {}", next().text,
        remedy != remedies.end() ? std::string(remedy->second) : fmt::format("write {} there", wanted)));
  }

  static void check_limits(size_t depth, size_t terms) {
    if (depth <= limit::expression_depth && terms <= limit::expression_terms) return;
    throw InputError(fmt::format("it is over the limit of {} levels and {} terms; split or simplify it",
                                 limit::expression_depth, limit::expression_terms));
  }

  static Term limited(Term term) {
    check_limits(term.depth, term.terms);
    return term;
  }

  /// Every recursion without a bound of its own goes through here.
  Term nested(Term (Parser::*rule)()) {
    check_limits(++depth_, 0);
    Term term = limited((this->*rule)());
    --depth_;
    return term;
  }

  const Infix* next_infix() const {
    const auto* found = std::ranges::find(infixes, next().text, &Infix::symbol);
    return found == infixes.end() ? nullptr : found;
  }

  Term conditional() {
    Term test = binary(Precedence::any).term;
    if (!accept("?")) return test;
    Term chosen = nested(&Parser::conditional);
    expect(":");
    return limited(Term::choice(std::move(test), std::move(chosen), nested(&Parser::conditional)));
  }

  /// Takes the operators that bind tighter than `floor`.
  Operand binary(Precedence floor) {
    Operand left{unary()};
    for (const Infix* infix = next_infix(); infix != nullptr && infix->precedence > floor;
         infix = next_infix()) {
      if (infix->precedence == Precedence::comparison) {
        left = {comparisons(std::move(left.term)), Precedence::comparison};
        continue;
      }
      ++position_;
      Operand right = binary(infix->precedence);
      refuse_misleading(*infix, left, right);
      left = {limited(Term::call(*infix->operation, std::move(left.term), std::move(right.term))),
              infix->precedence};
    }
    return left;
  }

  static void refuse_misleading(const Infix& infix, const Operand& left, const Operand& right) {
    const bool is_bitwise = infix.precedence > Precedence::both && infix.precedence < Precedence::comparison;
    // `2^k` and `n^2` are meant as powers, but `i ^ 1` and `i ^ 0xff` are not.
    const auto is_decimal = [](const Term& term) {
      return term.kind == Term::Kind::integer && term.value > 1 && !term.text.starts_with('0');
    };
    const Term* base = &left.term;
    while (!base->operands.empty()) base = &base->operands.back();
    const Term* exponent = &right.term;
    while (!exponent->operands.empty()) exponent = &exponent->operands.front();
    const bool is_power =
        is_decimal(*exponent) || (is_decimal(*base) && (base == &left.term || base->value == 2));
    if (infix.symbol == "^" && is_power) {
      throw InputError(fmt::format("^ is not a power; write {0}**{1}, or {0} xor {1} for an exclusive or",
                                   base->text, exponent->text));
    }
    if (is_bitwise && (left.top == Precedence::comparison || right.top == Precedence::comparison)) {
      throw InputError(fmt::format(
          "C++ and Python group a comparison next to {0} differently; add parentheses, as in (a {0} b) == c",
          infix.symbol));
    }
  }

  /// `a < b <= c` is `a < b && b <= c`.
  Term comparisons(Term left) {
    const char direction = next().text.front();
    std::optional<Term> chain;
    for (const Infix* infix = next_infix(); infix != nullptr && infix->precedence == Precedence::comparison;
         infix = next_infix()) {
      if (chain && (infix->symbol.front() != direction || direction == '!')) {
        throw InputError("these comparisons do not form a chain; join them with `and`, or add parentheses");
      }
      ++position_;
      Term right = binary(Precedence::comparison).term;
      Term link = Term::call(*infix->operation, std::move(left), right);
      chain =
          limited(chain ? Term::call(op::logical_and, std::move(*chain), std::move(link)) : std::move(link));
      left = std::move(right);
    }
    return std::move(*chain);
  }

  Term unary() {
    if (accept("+")) return nested(&Parser::unary);
    if (accept("~")) return Term::call(op::bitwise_not, nested(&Parser::unary));
    if (accept("!")) return Term::call(op::logical_not, nested(&Parser::unary));
    if (accept("-")) {
      Term operand = nested(&Parser::unary);
      if (operand.text == "9223372036854775808") return Term::integer(std::numeric_limits<int64_t>::min());
      return Term::call(op::negative, std::move(operand));
    }
    if (accept("not")) {
      Term operand = nested(&Parser::unary);
      if (const Infix* infix = next_infix(); infix != nullptr && infix->precedence > Precedence::both) {
        throw InputError(fmt::format(
            "C++ and Python read `not a {0} b` differently; write `not (a {0} b)` or `(not a) {0} b`",
            infix->symbol));
      }
      return Term::call(op::logical_not, std::move(operand));
    }
    Term base = primary();
    if (!accept("**")) return base;
    return Term::call(op::power, std::move(base), nested(&Parser::unary));
  }

  Term primary() {
    if (accept("(")) {
      Term inner = nested(&Parser::conditional);
      expect(")");
      return inner;
    }
    const auto [kind, text] = next();
    if (kind == Token::Kind::symbol || kind == Token::Kind::end || next_infix() != nullptr) {
      throw unexpected("a number or a name");
    }
    ++position_;
    if (kind == Token::Kind::number) return parse_number(text);
    if (kind == Token::Kind::quoted) {
      return {.kind = Term::Kind::quoted, .text = std::string(text.substr(1, text.size() - 2))};
    }
    if (accept("(")) return function_call(text);
    return named_constant(text).value_or(Term{.kind = Term::Kind::name, .text = std::string(text)});
  }

  Term function_call(std::string_view name) {
    const auto* found = std::ranges::find(functions, name);
    if (found == functions.end()) {
      throw InputError(fmt::format("unknown function '{}'; {}", name,
                                   suggest(name, {functions.begin(), functions.end()})));
    }
    const Operation& operation = *function_operations.at(found - functions.begin());
    Term result = nested(&Parser::conditional);
    size_t count = 1;
    for (; accept(","); ++count) {
      result = limited(Term::call(operation, std::move(result), nested(&Parser::conditional)));
    }
    expect(")");
    const size_t wanted = &operation == &op::is_pow2 ? 1 : 2;
    const bool takes_more = &operation == &op::minimum || &operation == &op::maximum;
    if (count < wanted || (count > wanted && !takes_more)) {
      throw InputError(fmt::format("{} has {}; give it {}", name, counted(count, "argument"), wanted));
    }
    return wanted == 1 ? Term::call(operation, std::move(result)) : result;
  }

  std::vector<Token> tokens_;
  size_t position_ = 0;
  size_t depth_ = 0;
};

}  // namespace

Term parse_syntax(std::string_view text) { return Parser(text).whole(); }

bool is_expression_word(std::string_view name) {
  return name == "device" || named_constant(name) || std::ranges::find(functions, name) != functions.end();
}

}  // namespace autotune
