#include "codegen/cpp_text.hpp"

#include <fmt/format.h>

#include <cctype>

#include "expr/names.hpp"
#include "space/code.hpp"

namespace autotune::codegen {
namespace {

constexpr std::string_view common_macros =
    "|assert|errno|i386|linux|offsetof|stderr|stdin|stdout|unix|BIG_ENDIAN|BUFSIZ|BYTE_ORDER|CHAR_BIT|DEBUG"
    "|DOMAIN|EDOM|EINVAL|EIO|ENOMEM|EOF|ERANGE|FALSE|FLT_EPSILON|FLT_MAX|FLT_MIN|HUGE|HUGE_VAL|INFINITY"
    "|INT_MAX|INT_MIN|LITTLE_ENDIAN|LONG_MAX|LONG_MIN|M_E|M_PI|NAN|NDEBUG|NULL|OVERFLOW|PAGE_SIZE|PATH_MAX"
    "|RAND_MAX|SIZE_MAX|TRUE|UINT_MAX|UNDERFLOW|";

bool is_kept_for_compilers(std::string_view name) {
  return name.starts_with("__") || (name.size() > 1 && name[0] == '_' && std::isupper(name[1]) != 0);
}

}  // namespace

std::string generated_script_notice() { return "#" + std::string(generated_notice.substr(2)); }

std::string_view unusable_because(std::string_view name) {
  if (!is_identifier(name)) return "is not a C++ identifier";
  if (is_cpp_keyword(name)) return "is a C++ keyword";
  if (is_listed(name, common_macros)) return "is a common macro";
  if (is_kept_for_compilers(name)) return "is reserved for compilers";
  if (name.starts_with("TUNED_")) return "begins like the header's macros";
  return {};
}

std::string identifier_for(std::string_view text, const std::set<std::string>& taken) {
  std::string name;
  for (const char c : text) {
    const bool follows_word = !name.empty() && !name.ends_with('_');
    if (is_name_character(c) && c != '_') {
      name += c;
    } else if (follows_word) {
      name += '_';
    }
  }
  if (name.ends_with('_') && !text.ends_with('_')) name.pop_back();
  if (!is_identifier(name) || name.starts_with("TUNED")) name.insert(0, "v");
  while (!unusable_because(name).empty() || taken.contains(name)) name += '_';
  return name;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    if (c < ' ' || c > '~') {
      literal += fmt::format("\\{:03o}", c);
      continue;
    }
    if (c == '"' || c == '\\' || c == '?') literal += '\\';
    literal += static_cast<char>(c);
  }
  return literal + '"';
}

std::string comment_text(std::string_view text) {
  std::string line;
  for (const unsigned char c : text) {
    // A backslash, or its trigraph, would join the next line to the comment.
    const bool is_plain = c > ' ' && c <= '~' && c != '\\' && (c != '?' || !line.ends_with('?'));
    if (is_plain || (!line.empty() && !line.ends_with(' '))) line += is_plain ? static_cast<char>(c) : ' ';
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

std::string in_namespace(std::string_view name, std::string_view code) {
  return fmt::format("namespace {0} {{\n\n{1}\n}}  // namespace {0}\n", name, code);
}

std::string shielded_from(const std::set<std::string>& macros, const std::string& code) {
  if (macros.empty()) return code;
  std::string before = "// A kernel may have defined these names as macros.\n";
  std::string after;
  for (const std::string& macro : macros) {
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", macro);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", macro);
  }
  return fmt::format("{}\n{}\n{}", before, code, after);
}

}  // namespace autotune::codegen
