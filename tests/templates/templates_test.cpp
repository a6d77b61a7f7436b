#include <gtest/gtest.h>

#include "base/text.hpp"
#include "support/scratch.hpp"
#include "support/shell.hpp"

namespace autotune::testing {
namespace {

/// The parameter names a template that has a program NAME_check.cu.
class Template : public ::testing::TestWithParam<std::string> {
 protected:
  Ran build(const std::string& options) const {
    return shell("nvcc -std=c++17 -Werror all-warnings -Xptxas=-warn-lmem-usage -Itemplates -Ibench/common " +
                 options + " tests/templates/" + GetParam() + "_check.cu -o " + program());
  }
  std::string program() const { return shell_quote((scratch_ / "check").string()); }

 private:
  Scratch scratch_;
};

TEST_P(Template, CompilesForTheOldestAndNewestGpuWithoutWarningsOrLocalMemory) {
  const Ran built =
      build("-fatbin -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_120,code=sm_120");
  EXPECT_EQ(built.status, 0) << built.err;
}

class GpuTemplate : public Template {};

TEST_P(GpuTemplate, IsRightAtRaggedSizesAndCleanUnderTheSanitizer) {
  if (shell("nvidia-smi -L").status != 0) GTEST_SKIP() << "no GPU";
  // Through PTX, a newer GPU also runs what these two do otherwise for sm_75.
  std::vector<std::string> architectures{"native"};
  if (GetParam() == "sgemm" || GetParam() == "conv2d") architectures.emplace_back("compute_75");
  for (const std::string& architecture : architectures) {
    const Ran built = build("-lineinfo -arch=" + architecture);
    ASSERT_EQ(built.status, 0) << built.err;
    const std::string sanitizer = "compute-sanitizer --error-exitcode 1 --tool ";
    for (const std::string& runner : {std::string(), sanitizer + "memcheck ", sanitizer + "racecheck "}) {
      const Ran ran = shell(runner + program());
      EXPECT_EQ(ran.status, 0) << architecture << ' ' << runner << ran.out << ran.err;
    }
  }
}

const auto checked_templates = ::testing::Values("transpose", "softmax", "conv2d", "sgemm", "jacobi");

// No prefix, so that the GPU suite's name still begins with Gpu.
INSTANTIATE_TEST_SUITE_P(, Template, checked_templates, [](const auto& test) { return test.param; });
INSTANTIATE_TEST_SUITE_P(, GpuTemplate, checked_templates, [](const auto& test) { return test.param; });

}  // namespace
}  // namespace autotune::testing
