#include "space/compiler_option.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "base/text.hpp"

namespace autotune::testing {
namespace {

std::vector<std::string> respelled(const std::string& line) {
  std::vector<std::string> words;
  for (const CompilerOption& option : parse_options(shell_words(line))) words.push_back(option.text());
  return words;
}

TEST(CompilerOptions, TakeTheirValuesHoweverTheseAreAttached) {
  EXPECT_THAT(
      respelled(
          R"(-D A=1 --define-macro=B -I inc -isystem/usr/x -Xptxas -O2 -Xcompiler -DHOST -arch sm_90a -O3 -dc)"),
      ::testing::ElementsAre("-DA=1", "-DB", "-Iinc", "-isystem=/usr/x", "-Xptxas=-O2", "-Xcompiler=-DHOST",
                             "-arch=sm_90a", "-O=3", "-rdc=true"));
  EXPECT_THAT(respelled("--use_fast_math a.cu"), ::testing::ElementsAre("--use_fast_math", "a.cu"));
}

TEST(ShellWords, UndoQuoting) {
  EXPECT_THAT(shell_words(R"(a\ b "c \"d\" \e" '' -DX=\"$y\")"),
              ::testing::ElementsAre("a b", R"(c "d" \e)", "", "-DX=\"$y\""));
  EXPECT_TRUE(rc::check(
      [](const std::vector<std::string>& words) { RC_ASSERT(shell_words(shell_line(words)) == words); }));
}

}  // namespace
}  // namespace autotune::testing
