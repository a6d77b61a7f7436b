#include "t1/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "expr/lexer.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"

namespace autotune::t1 {
namespace {

using Kind = Syntax::Kind;

template <typename... Operands>
Syntax node(Kind kind, std::string_view text, Operands... operands) {
  Syntax result{kind, std::string(text)};
  (result.operands.push_back(std::move(operands)), ...);
  return result;
}

size_t size_of(const Syntax& syntax) {
  size_t size = 1;
  for (const Syntax& operand : syntax.operands) size += size_of(operand);
  return size;
}

class PythonParser {
 public:
  explicit PythonParser(std::string_view text) : tokens_(tokenize(text)) {}

  Syntax whole() { return sequence(""); }

 private:
  const Token& next() const { return tokens_[position_]; }

  bool accept(std::string_view symbol) {
    if (next().text != symbol) return false;
    if (next().kind != Token::Kind::end) ++position_;
    return true;
  }

  std::string_view accept_any(std::span<const std::string_view> symbols) {
    const auto found = std::ranges::find(symbols, next().text);
    return found != symbols.end() && !found->empty() && accept(*found) ? *found : "";
  }

  [[noreturn]] void refuse() const {
    throw InputError(fmt::format(
        "{}; write Python with numbers, strings, lists, comprehensions, operators and calls only",
        next().kind == Token::Kind::end ? "it ends too soon" : "unexpected " + excerpt(next().text)));
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) refuse();
  }

  /// Adds one to the nesting depth, until the enclosing nested() returns.
  void deepen() {
    if (++depth_ <= limit::expression_depth) return;
    throw InputError(fmt::format("it is over the limit of {} levels; split it", limit::expression_depth));
  }

  Syntax nested(Syntax (PythonParser::*rule)()) {
    const size_t outer = depth_;
    deepen();
    Syntax result = (this->*rule)();
    depth_ = outer;
    return result;
  }

  /// Parses up to `closing`: a list, a comprehension or, unless `is_list`, a single expression in
  /// parentheses.
  Syntax sequence(std::string_view closing, bool is_list = false) {
    Syntax list{Kind::list};
    while (!accept(closing)) {
      list.operands.push_back(nested(&PythonParser::conditional));
      if (list.operands.size() == 1 && next().text == "for") return comprehension(std::move(list), closing);
      if (accept(",")) continue;
      expect(closing);
      if (list.operands.size() == 1 && !is_list) return std::move(list.operands.front());
      break;
    }
    return list;
  }

  Syntax comprehension(Syntax list, std::string_view closing) {
    list.kind = Kind::comprehension;
    while (!accept(closing)) {
      deepen();
      if (accept("if")) {
        list.operands.push_back(nested(&PythonParser::disjunction));
        continue;
      }
      expect("for");
      if (next().kind != Token::Kind::name) refuse();
      const std::string_view name = tokens_[position_++].text;
      expect("in");
      list.operands.push_back(node(Kind::loop, name, nested(&PythonParser::disjunction)));
    }
    return list;
  }

  Syntax conditional() {
    Syntax chosen = disjunction();
    if (!accept("if")) return chosen;
    Syntax test = disjunction();
    expect("else");
    return node(Kind::choice, "", std::move(test), std::move(chosen), nested(&PythonParser::conditional));
  }

  Syntax logical(std::string_view word, Syntax (PythonParser::*rule)()) {
    Syntax left = (this->*rule)();
    while (accept(word)) {
      deepen();
      left = node(Kind::logical, word, std::move(left), nested(rule));
    }
    return left;
  }

  Syntax disjunction() { return logical("or", &PythonParser::conjunction); }
  Syntax conjunction() { return logical("and", &PythonParser::negation); }

  Syntax negation() {
    return accept("not") ? node(Kind::unary, "not", nested(&PythonParser::negation)) : comparisons();
  }

  Syntax comparisons() {
    constexpr std::array<std::string_view, 8> symbols{"==", "!=", "<", "<=", ">", ">=", "in", "not"};
    Syntax left = binary(0);
    std::optional<Syntax> chain;
    for (std::string_view symbol = accept_any(symbols); !symbol.empty(); symbol = accept_any(symbols)) {
      deepen();
      if (symbol == "not") expect("in");
      // Expanding `a < b < c` copies `b`, so nested chains could grow exponentially.
      if (chain) copied_ += size_of(left);
      if (copied_ > limit::expanded_nodes) throw InputError("it is too long; split it");
      Syntax right = binary(0);
      Syntax link = node(Kind::comparison, symbol == "not" ? "in" : symbol, std::move(left), right);
      if (symbol == "not") link = node(Kind::unary, "not", std::move(link));
      chain = chain ? node(Kind::logical, "and", std::move(*chain), std::move(link)) : std::move(link);
      left = std::move(right);
    }
    return chain ? std::move(*chain) : std::move(left);
  }

  Syntax binary(size_t level) {
    constexpr std::array<std::array<std::string_view, 4>, 6> levels{
        {{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "//", "%"}}};
    if (level == levels.size()) return unary();
    Syntax left = binary(level + 1);
    for (auto symbol = accept_any(levels.at(level)); !symbol.empty(); symbol = accept_any(levels.at(level))) {
      deepen();
      left = node(Kind::binary, symbol, std::move(left), binary(level + 1));
    }
    return left;
  }

  Syntax unary() {
    constexpr std::array<std::string_view, 3> signs{"+", "-", "~"};
    if (const std::string_view sign = accept_any(signs); !sign.empty())
      return node(Kind::unary, sign, nested(&PythonParser::unary));
    Syntax base = primary();
    while (accept("[")) {
      deepen();
      base = node(Kind::subscript, "", std::move(base), sequence("]"));
    }
    return accept("**") ? node(Kind::binary, "**", std::move(base), nested(&PythonParser::unary)) : base;
  }

  Syntax primary() {
    if (accept("(")) return sequence(")");
    if (accept("[")) return sequence("]", true);
    const auto [kind, text] = next();
    if (kind == Token::Kind::symbol || kind == Token::Kind::end) refuse();
    if (kind == Token::Kind::quoted && text.find('\\') != std::string_view::npos) refuse();
    ++position_;
    if (kind == Token::Kind::number) return node(Kind::number, text);
    if (kind == Token::Kind::quoted) return node(Kind::string, text.substr(1, text.size() - 2));
    if (!accept("(")) return node(Kind::name, text);
    Syntax arguments = sequence(")", true);
    if (arguments.kind == Kind::comprehension) return node(Kind::call, text, std::move(arguments));
    return {Kind::call, std::string(text), std::move(arguments.operands)};
  }

  std::vector<Token> tokens_;
  size_t position_ = 0;
  size_t depth_ = 0;
  size_t copied_ = 0;
};

}  // namespace

Syntax parse_python(std::string_view text) { return PythonParser(text).whole(); }

}  // namespace autotune::t1
