#include <gtest/gtest.h>

#include "base/text.hpp"
#include "support/scratch.hpp"
#include "support/shell.hpp"

namespace autotune::testing {
namespace {

Ran build_reduce_check(const std::string& architecture, const std::filesystem::path& program) {
  return shell(
      "nvcc -std=c++17 -Werror all-warnings -Xptxas=-warn-lmem-usage -Itemplates -Ibench/common -arch=" +
      architecture + " tests/templates/reduce_check.cu -o " + shell_quote(program.string()));
}

TEST(Reduce, CompilesWithoutWarningsOrLocalMemory) {
  const Scratch scratch;
  const Ran built = build_reduce_check("sm_90", scratch / "check");
  EXPECT_EQ(built.status, 0) << built.err;
}

TEST(GpuReduce, IsRightAndRepeatableForAnySizeAlignmentTypeAndOperation) {
  if (shell("nvidia-smi -L").status != 0) GTEST_SKIP() << "no GPU";
  const Scratch scratch;
  const Ran built = build_reduce_check("native", scratch / "check");
  ASSERT_EQ(built.status, 0) << built.err;
  const Ran ran = shell(shell_quote((scratch / "check").string()));
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
}

}  // namespace
}  // namespace autotune::testing
