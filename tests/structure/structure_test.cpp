#include <gtest/gtest.h>

#include <map>
#include <regex>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"

namespace autotune {
namespace {

/// Calls `visit(file, line)` for each line of the tuner's own C++.
template <class Visit>
void for_each_source_line(const Visit& visit) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator("tuner")) {
    if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
    const std::string text = read_file(entry.path());
    for (const std::string_view line : lines_of(text))
      visit(entry.path().lexically_relative("tuner"), std::string(line));
  }
}

TEST(Structure, IncludesRunOneWay) {
  const std::map<std::string, std::set<std::string>> may_include{
      {"base", {}},
      {"trial", {"base"}},
      {"space", {"base", "trial"}},
      {"search", {"base", "trial", "space"}},
      {"compile", {"base", "trial", "space"}},
      {"init", {"base", "trial", "space"}},
      {"worker", {"base", "trial"}},
      {"gpu", {"base", "trial", "worker"}},
      {"store", {"base", "trial"}},
      {"tuning", {"base", "trial", "space", "search", "compile", "worker", "store"}},
      {"emit", {"base", "trial", "space", "compile", "store"}},
      {"cli", {"base", "trial", "space", "search", "compile", "init", "worker", "store", "tuning", "emit"}}};
  const std::regex include(R"(#include "(\w+)/.*)");
  for_each_source_line([&](const fs::path& file, const std::string& line) {
    std::smatch match;
    if (!line.starts_with('#') || !std::regex_match(line, match, include)) return;
    const std::string module = *file.begin();
    const std::string included = match[1];
    ASSERT_TRUE(may_include.contains(module)) << file << " is in a folder that this test does not know";
    EXPECT_TRUE(included == module || !may_include.contains(included) ||
                may_include.at(module).contains(included))
        << file << ": " << line;
  });
}

// The linker would silently give two such types each other's inline functions.
TEST(Structure, NoTwoHeadersDefineTheSameType) {
  const std::regex definition(R"((?:struct|class) (\w+)( :[^;{]*)? \{.*)");
  std::map<std::string, fs::path> homes;
  std::string name_space;
  for_each_source_line([&](const fs::path& file, const std::string& line) {
    if (file.extension() != ".hpp") return;
    if (line.starts_with("namespace ")) name_space = line;
    std::smatch match;
    if (!std::regex_match(line, match, definition)) return;
    const fs::path& home = homes.try_emplace(name_space + match[1].str(), file).first->second;
    EXPECT_EQ(home, file) << match[1];
  });
  EXPECT_GT(homes.size(), 50);
}

}  // namespace
}  // namespace autotune
