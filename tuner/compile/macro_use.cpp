#include "compile/macro_use.hpp"

#include <algorithm>
#include <map>
#include <regex>

#include "base/source_text.hpp"
#include "base/text.hpp"
#include "compile/inputs.hpp"
#include "compile/prelude.hpp"
#include "expr/names.hpp"
#include "space/code.hpp"

namespace autotune {
namespace {

bool has_name(std::string_view text, const std::string& name) {
  for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_name_character(text[at - 1])) &&
        (end == text.size() || !is_name_character(text[end])))
      return true;
  }
  return false;
}

bool only_names_a_macro(const Directive& directive) {
  return directive.keyword == "define" || directive.keyword.ends_with("def");
}

}  // namespace

void add_macro_use(MacroUse& use, const std::string& macro, std::string_view text, const std::string& name) {
  if (text.find(macro) == std::string::npos) return;
  std::map<int, Directive> directives;
  for (Directive& directive : directives_in(text)) directives[directive.line] = std::move(directive);
  const std::regex declaration(R"(\b(const|constexpr|enum)\b[^;=()]*\b)" + macro + R"(\s*=[^=])");
  constexpr size_t longest_declaration = 1000;  // std::regex recurses for each character

  std::vector<bool>
      open_guards;  // for each open condition, whether it holds only where the macro is undefined
  const std::string code = without_comments(text, Literals::blanked);
  for (int number = 0; const std::string_view line : lines_of(code)) {
    const auto found = directives.find(++number);
    const Directive directive = found != directives.end() ? found->second : Directive();
    const bool is_guarded = std::ranges::count(open_guards, true) > 0;
    if (directive.opens_condition())
      open_guards.push_back(directive.keyword == "ifndef" && directive.name == macro);
    if (directive.keyword.starts_with("el") && !open_guards.empty()) open_guards.back() = false;
    if (directive.keyword == "endif" && !open_guards.empty()) open_guards.pop_back();
    if (!has_name(line, macro)) continue;

    use.mentions.push_back({name, number});
    use.is_read |= !only_names_a_macro(directive) || directive.name != macro;
    if (is_guarded) continue;
    if (directive.keyword == "define" && directive.name == macro)
      use.unguarded_definitions.push_back({name, number});
    if (std::regex_search(std::string(line.substr(0, longest_declaration)), declaration))
      use.declarations.push_back({name, number});
  }
}

MacroUse find_macro_use(const std::string& macro, const std::set<fs::path>& files) {
  MacroUse use;
  for (const fs::path& file : files) add_macro_use(use, macro, read_file(file), fs::proximate(file));
  return use;
}

std::set<fs::path> with_all_named_headers(const std::set<fs::path>& files,
                                          const std::vector<fs::path>& include_dirs) {
  std::set<fs::path> all = files;
  for (std::vector<fs::path> unread(files.begin(), files.end()); !unread.empty();) {
    const fs::path file = unread.back();
    unread.pop_back();
    for (const Directive& directive : directives_in(read_file(file))) {
      if (!directive.is_include()) continue;
      const fs::path header = find_header(directive.name, file.parent_path(), include_dirs);
      if (!header.empty() && !read_text_file(header).starts_with(generated_notice) &&
          all.insert(real_path(header)).second)
        unread.push_back(real_path(header));
    }
  }
  return all;
}

std::vector<std::string> macros_named_in(const std::set<fs::path>& files) {
  std::set<std::string> names;
  for (const fs::path& file : files) {
    for (const Directive& directive : directives_in(read_file(file))) {
      if (only_names_a_macro(directive)) names.insert(directive.name);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace autotune
