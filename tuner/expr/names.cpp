#include "expr/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <cstring>
#include <limits>
#include <sstream>

#include "expr/parser.hpp"

namespace autotune {
namespace {

/// Whether the brackets pair up.
bool is_balanced(std::string_view text, char opening, char closing) {
  int depth = 0;
  for (const char c : text) {
    if (c == opening) ++depth;
    if (c == closing && --depth < 0) return false;
  }
  return depth == 0;
}

bool has_only(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(
      text, [&](char c) { return is_name_character(c) || punctuation.find(c) != std::string_view::npos; });
}

}  // namespace

bool is_name_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool is_listed(std::string_view name, std::string_view list) {
  if (name.find('|') != std::string_view::npos) return false;
  const std::string entry = '|' + std::string(name) + '|';
  // string_view::find is several times as slow here, since it stops at every bar.
  return memmem(list.data(), list.size(), entry.data(), entry.size()) != nullptr;
}

bool starts_like_name(std::string_view text) {
  return !text.empty() && is_name_character(text[0]) &&
         std::isdigit(static_cast<unsigned char>(text[0])) == 0;
}

bool is_identifier(std::string_view text) { return starts_like_name(text) && has_only(text, ""); }

bool is_cpp_keyword(std::string_view name) {
  return is_listed(
      name,
      "|alignas|alignof|and|and_eq|asm|auto|bitand|bitor|bool|break|case|catch|char|char8_t|char16_t|char32_t"
      "|class|compl|concept|const|consteval|constexpr|constinit|const_cast|continue|co_await|co_return"
      "|co_yield|decltype|default|delete|do|double|dynamic_cast|else|enum|explicit|export|extern|false|float"
      "|for|friend|goto|if|inline|int|long|mutable|namespace|new|noexcept|not|not_eq|nullptr|operator|or"
      "|or_eq|private|protected|public|register|reinterpret_cast|requires|return|short|signed|sizeof|static"
      "|static_assert|static_cast|struct|switch|template|this|thread_local|throw|true|try|typedef|typeid"
      "|typename|typeof|union|unsigned|using|virtual|void|volatile|wchar_t|while|xor|xor_eq|");
}

std::optional<std::string_view> name_problem(std::string_view name) {
  if (!is_identifier(name)) return "is not a C++ identifier";
  if (is_cpp_keyword(name)) return "is a C++ keyword";
  if (is_expression_word(name)) return "is reserved in expressions";
  return {};
}

void check_name(std::string_view name, std::string_view what, const Location& where) {
  if (const auto problem = name_problem(name)) {
    throw InputError(where, fmt::format("the {} name {} {}; choose another, of letters, digits and _", what,
                                        excerpt(name), *problem));
  }
}

bool is_word(std::string_view text) {
  if (text.starts_with("::")) text.remove_prefix(2);
  if (!starts_like_name(text) || !has_only(text, " :<>,*-") || !is_balanced(text, '<', '>')) return false;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '<') ++depth;
    if (c == '>') --depth;
    if (c == ':' && text.substr(at, 2) != "::") return false;
    if (c == ':') ++at;
    const bool ends_pointer = c == '*' && text.find_first_not_of("* ", at) == std::string_view::npos;
    if (depth == 0 && (c == ',' || c == '-' || c == '*') && !ends_pointer) return false;
  }
  return true;
}

void check_cpp_text(std::string_view text, const Location& where) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (!has_only(text, " :<>,()[]{}*&+-/%!?|=~^.") || has("//") || has("/*") || has("*/") || has("<%") ||
      has("%>") || !is_balanced(text, '(', ')') || !is_balanced(text, '{', '}')) {
    throw InputError(where,
                     fmt::format("{} is not a C++ name; write one like reduce<float, block_size>, on one "
                                 "line and without quotes, comments or ';'",
                                 excerpt(text)));
  }
}

std::optional<bool> parse_boolean(std::string_view text) {
  if (boost::iequals(text, "true")) return true;
  if (boost::iequals(text, "false")) return false;
  return {};
}

std::optional<ElementType> parse_element_type(std::string_view name) {
  static constexpr auto c_names = std::to_array<std::pair<ElementType, std::string_view>>({
      {ElementType::int8, "|char|"},
      {ElementType::uint8, "|uchar|"},
      {ElementType::int16, "|short int|signed short|"},
      {ElementType::uint16, "|unsigned short int|ushort|"},
      {ElementType::int32, "|signed|signed int|"},
      {ElementType::uint32, "|unsigned int|uint|"},
      {ElementType::int64, "|long|long int|long long int|signed long long|ptrdiff_t|ssize_t|intptr_t|"},
      {ElementType::uint64,
       "|unsigned long|unsigned long int|unsigned long long int|ulong|size_t|uintptr_t|"},
      {ElementType::float16, "|half|"},
      {ElementType::bfloat16, "|nv_bfloat16|"},
  });
  for (const std::string_view prefix : {"::", "cuda::", "std::"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  for (const ElementTraits& type : element_types) {
    if (name == type.name || name == type.cpp_name || name == fmt::format("{}_t", type.name))
      return type.type;
  }
  for (const auto& [type, names] : c_names) {
    if (is_listed(name, names)) return type;
  }
  return {};
}

std::optional<VectorType> parse_vector_type(std::string name) {
  if (const std::optional<ElementType> scalar = parse_element_type(name)) return VectorType{*scalar};
  if (name.empty() || name.back() < '2' || name.back() > '4') return {};
  const int lanes = name.back() - '0';
  name.pop_back();
  if (name.ends_with("longlong")) name = name.starts_with('u') ? "uint64" : "int64";
  const std::optional<ElementType> type = parse_element_type(name);
  return type ? std::optional(VectorType{*type, lanes}) : std::nullopt;
}

std::string integer_literal(int64_t value) {
  if (value == std::numeric_limits<int64_t>::min()) return fmt::format("({} - 1)", value + 1);
  return value < 0 ? fmt::format("({})", value) : std::to_string(value);
}

std::string single_spaced(std::string_view text) {
  std::istringstream words{std::string(text)};
  std::string result;
  for (std::string word; words >> word;) result += result.empty() ? word : " " + word;
  return result;
}

std::string excerpt(std::string_view text) {
  size_t length = std::min<size_t>(text.size(), 120);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;  // a whole character
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

}  // namespace autotune
