#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <map>
#include <regex>
#include <sstream>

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

/// The folders in the order of tuner/CMakeLists.txt.
std::vector<std::string> folders_from_the_bottom() {
  const std::string text = read_file("tuner/CMakeLists.txt");
  const size_t start = text.find("foreach(folder ") + std::strlen("foreach(folder ");
  std::istringstream words(text.substr(start, text.find(')', start) - start));
  return {std::istream_iterator<std::string>(words), {}};
}

TEST(Structure, IncludesRunOneWay) {
  const std::vector<std::string> folders = folders_from_the_bottom();
  const std::regex include(R"(#include "(\w+)/.*)");
  for_each_source_line([&](const fs::path& file, const std::string& line) {
    std::smatch match;
    if (!line.starts_with('#') || !std::regex_match(line, match, include)) return;
    const auto own = std::ranges::find(folders, file.begin()->string());
    const auto included = std::ranges::find(folders, match[1].str());
    ASSERT_NE(own, folders.end()) << file;
    EXPECT_TRUE(included <= own || included == folders.end()) << file << ": " << line;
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
