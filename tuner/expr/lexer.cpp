#include "expr/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <limits>

#include "expr/names.hpp"

namespace autotune {
namespace {

bool is_digit_at(std::string_view text, size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

size_t number_length(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  size_t end = 1;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    const bool is_exponent_sign = !is_hex && (c == '+' || c == '-') && (text[end - 1] | ' ') == 'e';
    if (!is_name_character(c) && c != '.' && c != '\'' && !is_exponent_sign) break;
  }
  return end;
}

size_t name_length(std::string_view text) {
  size_t end = 0;
  while (end < text.size()) {
    const bool is_scope = text.substr(end).starts_with("::");
    if (!is_scope && !is_name_character(text[end]) && text[end] != '.') break;
    end += is_scope ? 2 : 1;
  }
  return end;
}

size_t symbol_length(std::string_view text) {
  constexpr std::array pairs{"**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
  if (std::ranges::any_of(pairs, [&](const char* pair) { return text.starts_with(pair); })) return 2;
  // A message must be able to quote a whole UTF-8 character.
  size_t end = 1;
  while (end < text.size() && (text[end] & 0xc0) == 0x80) ++end;
  return end;
}

Token first_token(std::string_view text) {
  if (is_digit_at(text, text.starts_with('.') ? 1 : 0)) {
    return {Token::Kind::number, text.substr(0, number_length(text))};
  }
  if (const size_t length = name_length(text)) return {Token::Kind::name, text.substr(0, length)};
  const size_t closing = text[0] == '"' || text[0] == '\'' ? text.find(text[0], 1) : std::string_view::npos;
  if (closing != std::string_view::npos) return {Token::Kind::quoted, text.substr(0, closing + 1)};
  return {Token::Kind::symbol, text.substr(0, symbol_length(text))};
}

template <typename Number, typename... Base>
bool read_whole(std::string_view digits, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base...);
  return error == std::errc() && end == digits.data() + digits.size();
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (text.empty()) break;
    tokens.push_back(first_token(text));
    text.remove_prefix(tokens.back().text.size());
  }
  tokens.push_back({Token::Kind::end, text});
  return tokens;
}

Term parse_number(std::string_view text) {
  std::string digits = boost::to_lower_copy(std::string(text));
  std::erase_if(digits, [](char c) { return c == '_' || c == '\''; });
  if (digits.starts_with('0') && is_digit_at(digits, 1)) {
    throw InputError(fmt::format(
        "{} has a leading zero, which may or may not mean octal; drop it, and group digits as 1_000", text));
  }
  const bool is_hex = digits.starts_with("0x");
  digits.erase(digits.find_last_not_of(is_hex ? "ul" : "ulf") + 1);

  Term term{.text = std::string(text)};
  if (is_hex || digits.starts_with("0b")) {
    if (read_whole(std::string_view(digits).substr(2), term.value, is_hex ? 16 : 2)) return term;
  } else if (long double exact = 0; read_whole(digits, exact) && read_whole(digits, term.real)) {
    static_assert(std::numeric_limits<long double>::digits >= 64, "must hold every int64_t");
    if (exact < 0x1p63L && exact == std::floor(exact)) {
      term.value = static_cast<int64_t>(exact);
    } else {
      term.kind = Term::Kind::real;
    }
    return term;
  }
  throw InputError(
      fmt::format("{} is not a number within range; write it like 4096, 1e6 or 64 * 1024", text));
}

}  // namespace autotune
