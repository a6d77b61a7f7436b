#include <gtest/gtest.h>

#include "base/text.hpp"
#include "support/scratch.hpp"
#include "support/shell.hpp"

namespace autotune::testing {
namespace {

/// The parameter names a template that has a program NAME_check.cu.
class MemoryBoundTemplate : public ::testing::TestWithParam<std::string> {
 protected:
  Ran build(const std::string& options) const {
    return shell("nvcc -std=c++17 -Werror all-warnings -Xptxas=-warn-lmem-usage -Itemplates -Ibench " +
                 options + " tests/templates/" + GetParam() + "_check.cu -o " + output());
  }
  std::string output() const { return shell_quote((scratch_ / "check").string()); }

 private:
  Scratch scratch_;
};

TEST_P(MemoryBoundTemplate, CompilesForTheOldestAndNewestGpuWithoutWarningsOrLocalMemory) {
  const Ran built =
      build("-fatbin -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_120,code=sm_120");
  EXPECT_EQ(built.status, 0) << built.err;
}

class GpuMemoryBoundTemplate : public MemoryBoundTemplate {};

TEST_P(GpuMemoryBoundTemplate, IsRightAtRaggedSizesAndCleanUnderTheSanitizer) {
  if (shell("nvidia-smi -L").status != 0) GTEST_SKIP() << "no GPU";
  const Ran built = build("-arch=native -lineinfo");
  ASSERT_EQ(built.status, 0) << built.err;
  const std::string sanitizer = "compute-sanitizer --error-exitcode 1 --tool ";
  for (const std::string& runner : {std::string(), sanitizer + "memcheck ", sanitizer + "racecheck "}) {
    const Ran ran = shell(runner + output());
    EXPECT_EQ(ran.status, 0) << runner << ran.out << ran.err;
  }
}

const auto memory_bound_templates = ::testing::Values("transpose", "softmax", "jacobi");
std::string name_of_template(const ::testing::TestParamInfo<std::string>& info) { return info.param; }

// No prefix, so that the GPU suite's name still begins with Gpu.
INSTANTIATE_TEST_SUITE_P(, MemoryBoundTemplate, memory_bound_templates, name_of_template);
INSTANTIATE_TEST_SUITE_P(, GpuMemoryBoundTemplate, memory_bound_templates, name_of_template);

}  // namespace
}  // namespace autotune::testing
