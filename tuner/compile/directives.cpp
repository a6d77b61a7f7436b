#include "compile/directives.hpp"

#include <algorithm>
#include <regex>

#include "base/source_text.hpp"
#include "base/text.hpp"

namespace autotune {
namespace {

/// Keeps the lines that open and close a branch for other compilers, but none between them.
std::vector<Directive> seen_by_nvrtc(const std::vector<Directive>& directives) {
  struct Condition {
    bool is_skipping = false;
    bool has_passed = false;  ///< a branch that NVRTC surely takes
  };
  std::vector<Condition> open;
  std::vector<Directive> seen;
  for (const Directive& directive : directives) {
    const bool goes_on = directive.keyword.starts_with("el");
    const bool ends_branch = !open.empty() && (goes_on || directive.keyword == "endif");
    const Condition ended = ends_branch ? open.back() : Condition{};
    if (ends_branch) open.pop_back();
    if (std::ranges::none_of(open, &Condition::is_skipping)) seen.push_back(directive);
    if (ends_branch && goes_on) open.push_back({ended.has_passed, ended.has_passed});
    if (!directive.opens_condition()) continue;
    const bool tests_nvrtc = directive.name == "__CUDACC_RTC__";
    open.push_back(
        {tests_nvrtc && directive.keyword == "ifndef", tests_nvrtc && directive.keyword == "ifdef"});
  }
  return seen;
}

}  // namespace

std::vector<Directive> directives_in(std::string_view source) {
  static const std::regex shape(R"re(\s*#\s*(\w+)\s*(?:["<]([^">]+)[">]|(\w+))?)re");
  static const std::regex if_defined(R"re(\s*#\s*if\s*(!?)\s*defined[\s(]*(\w+)[\s)]*)re");
  constexpr size_t longest_directive = 1000;  // std::regex recurses for each character
  const std::string code = without_comments(source, Literals::kept);
  std::vector<Directive> directives;
  for (std::string_view line : lines_of(code)) {
    if (line.find('#') == std::string::npos) continue;
    line = line.substr(0, longest_directive);
    std::match_results<std::string_view::const_iterator> match;
    if (std::regex_match(line.begin(), line.end(), match, if_defined)) {
      directives.push_back({match[1] == "!" ? "ifndef" : "ifdef", match[2]});
    } else if (std::regex_search(line.begin(), line.end(), match, shape,
                                 std::regex_constants::match_continuous) &&
               match[1] != "pragma") {
      Directive& directive = directives.emplace_back(Directive{.keyword = match[1], .rest = match.suffix()});
      directive.name = match[directive.is_include() ? 2 : 3];
    }
  }
  return seen_by_nvrtc(directives);
}

}  // namespace autotune
