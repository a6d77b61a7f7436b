#include "compile/directives.hpp"

#include <regex>

#include "base/source_text.hpp"
#include "base/text.hpp"

namespace autotune {

std::vector<Directive> directives_in(std::string_view source) {
  static const std::regex shape(R"re(\s*#\s*(\w+)\s*(?:["<]([^">]+)[">]|(\w+))?)re");
  static const std::regex unless_defined(R"re(\s*#\s*if\s*!\s*defined[\s(]*(\w+)[\s)]*)re");
  constexpr size_t longest_directive = 1000;  // std::regex recurses for each character
  const std::string code = without_comments(source, Literals::kept);
  std::vector<Directive> directives;
  for (std::string_view line : lines_of(code)) {
    if (line.find('#') == std::string::npos) continue;
    line = line.substr(0, longest_directive);
    std::match_results<std::string_view::const_iterator> match;
    if (std::regex_match(line.begin(), line.end(), match, unless_defined)) {
      directives.push_back({"ifndef", match[1]});
    } else if (std::regex_search(line.begin(), line.end(), match, shape,
                                 std::regex_constants::match_continuous) &&
               match[1] != "pragma") {
      Directive& directive = directives.emplace_back(Directive{.keyword = match[1], .rest = match.suffix()});
      directive.name = match[directive.is_include() ? 2 : 3];
    }
  }
  return directives;
}

}  // namespace autotune
