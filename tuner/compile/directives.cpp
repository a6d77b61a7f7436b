#include "compile/directives.hpp"

#include <algorithm>
#include <regex>

#include "base/source_text.hpp"
#include "base/text.hpp"

namespace autotune {

std::vector<Directive> directives_in(std::string_view source) {
  static const std::regex shape(R"re(\s*#\s*(\w+)\s*(?:["<]([^">]+)[">]|(\w+))?)re");
  static const std::regex if_defined(R"re(\s*#\s*if\s*(!?)\s*defined[\s(]*(\w+)[\s)]*)re");
  constexpr size_t longest_directive = 1000;  // std::regex recurses for each character
  const std::string code = without_comments(source, Literals::kept);
  std::vector<Directive> directives;
  for (int number = 0; std::string_view line : lines_of(code)) {
    ++number;
    if (line.find('#') == std::string::npos) continue;
    line = line.substr(0, longest_directive);
    std::match_results<std::string_view::const_iterator> match;
    if (std::regex_match(line.begin(), line.end(), match, if_defined)) {
      directives.push_back({match[1] == "!" ? "ifndef" : "ifdef", match[2], "", number});
    } else if (std::regex_search(line.begin(), line.end(), match, shape,
                                 std::regex_constants::match_continuous) &&
               match[1] != "pragma") {
      Directive& directive =
          directives.emplace_back(Directive{.keyword = match[1], .rest = match.suffix(), .line = number});
      directive.name = match[directive.is_include() ? 2 : 3];
    }
  }
  return directives;
}

std::vector<Directive> seen_by(Compiler compiler, const std::vector<Directive>& directives) {
  // `waiting` skips the present branch but may take a later one, and `passed` has taken an earlier one.
  enum class Branch : uint8_t { unresolved, taken, waiting, passed };
  std::vector<Branch> open;
  std::vector<Directive> seen;
  for (Directive directive : directives) {
    bool is_kept = true;
    if (directive.opens_condition()) {
      is_kept = directive.name != "__CUDACC_RTC__" || directive.keyword == "if";
      const bool is_taken = (directive.keyword == "ifdef") == (compiler == Compiler::nvrtc);
      const Branch resolved = is_taken ? Branch::taken : Branch::waiting;
      open.push_back(is_kept ? Branch::unresolved : resolved);
    } else if (directive.keyword == "endif" && !open.empty()) {
      is_kept = open.back() == Branch::unresolved;
      open.pop_back();
    } else if (directive.keyword.starts_with("el") && !open.empty() && open.back() != Branch::unresolved) {
      is_kept = open.back() == Branch::waiting && directive.keyword != "else";
      const Branch resolved = open.back() == Branch::waiting ? Branch::taken : Branch::passed;
      open.back() = is_kept ? Branch::unresolved : resolved;
      directive.keyword = "if";
    }
    if (is_kept && std::ranges::all_of(open, [](Branch branch) { return branch <= Branch::taken; }))
      seen.push_back(std::move(directive));
  }
  return seen;
}

}  // namespace autotune
