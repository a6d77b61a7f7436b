#include "base/source_text.hpp"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <ranges>
#include <utility>

namespace autotune {
namespace {

/// An R at the end of an identifier does not start a raw string.
bool may_start_raw_string(std::string_view before) {
  const auto is_of_a_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const std::string prefix(std::ranges::find_if_not(std::views::reverse(before), is_of_a_name).base(),
                           before.end());
  return prefix.empty() || prefix == "L" || prefix == "u" || prefix == "U" || prefix == "u8";
}

/// The length of the comment, string or character at `at`; 0 if there is none.
size_t prose_length(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at);
  const auto through = [&](std::string_view end) {
    return std::min(rest.find(end, 2), rest.size()) + end.size();
  };
  if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
  if (rest.starts_with("/*")) return through("*/");
  if (rest.starts_with("R\"") && may_start_raw_string(text.substr(0, at)))
    return through(")" + std::string(rest.substr(2, rest.find('(') - 2)) + "\"");
  const bool is_digit_separator = at > 0 && std::isxdigit(static_cast<unsigned char>(text[at - 1])) != 0;
  if (rest[0] != '"' && (rest[0] != '\'' || is_digit_separator)) return 0;
  size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') end += rest[end] == '\\' ? 2 : 1;
  return end < rest.size() && rest[end] == rest[0] ? end + 1 : end;
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string without_comments(std::string_view source, Literals literals) {
  std::string text(without_byte_order_mark(source));
  boost::erase_all(text, "\r");
  // A carriage return now marks where two lines were joined.
  boost::replace_all(text, "\\\n", "\r");
  std::string code;
  size_t line_ends_owed = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t length = prose_length(text, at);
    const std::string_view taken = std::string_view(text).substr(at, std::max<size_t>(length, 1));
    const bool is_blanked = length > 0 && (text[at] == '/' || literals == Literals::blanked);
    if (is_blanked) code += ' ';
    for (const char c : taken) {
      if (c == '\r' || (c == '\n' && is_blanked)) {
        ++line_ends_owed;
      } else if (!is_blanked) {
        code += c;
      }
    }
    if (taken == "\n") code.append(std::exchange(line_ends_owed, 0), '\n');
    at += taken.size();
  }
  return code;
}

}  // namespace autotune
