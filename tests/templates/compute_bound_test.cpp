#include <gtest/gtest.h>

#include "base/text.hpp"
#include "support/scratch.hpp"
#include "support/shell.hpp"

namespace autotune::testing {
namespace {

/// The parameter names a template that has a program NAME_check.cu.
class ComputeBoundTemplate : public ::testing::TestWithParam<std::string> {
 protected:
  Ran build(const std::string& options) const {
    return shell("nvcc -std=c++17 -Werror all-warnings -Xptxas=-warn-lmem-usage -Itemplates -Ibench " +
                 options + " tests/templates/" + GetParam() + "_check.cu -o " + program());
  }
  std::string program() const { return shell_quote((scratch_ / "check").string()); }

 private:
  Scratch scratch_;
};

TEST_P(ComputeBoundTemplate, CompilesForTheOldestAndNewestGpuWithoutWarningsOrLocalMemory) {
  const Ran built =
      build("-fatbin -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_120,code=sm_120");
  EXPECT_EQ(built.status, 0) << built.err;
}

class GpuComputeBoundTemplate : public ComputeBoundTemplate {};

TEST_P(GpuComputeBoundTemplate, IsRightAtRaggedSizesAndCleanUnderTheSanitizer) {
  if (shell("nvidia-smi -L").status != 0) GTEST_SKIP() << "no GPU";
  // Through PTX, a newer GPU also runs what the template does for sm_75.
  for (const std::string architecture : {"native", "compute_75"}) {
    const Ran built = build("-lineinfo -arch=" + architecture);
    ASSERT_EQ(built.status, 0) << built.err;
    const std::string sanitizer = "compute-sanitizer --error-exitcode 1 --tool ";
    for (const std::string& runner : {std::string(), sanitizer + "memcheck ", sanitizer + "racecheck "}) {
      const Ran ran = shell(runner + program());
      EXPECT_EQ(ran.status, 0) << architecture << ' ' << runner << ran.out << ran.err;
    }
  }
}

const auto compute_bound_templates = ::testing::Values("sgemm", "conv2d");

// No prefix, so that the GPU suite's name still begins with Gpu.
INSTANTIATE_TEST_SUITE_P(, ComputeBoundTemplate, compute_bound_templates,
                         [](const auto& test) { return test.param; });
INSTANTIATE_TEST_SUITE_P(, GpuComputeBoundTemplate, compute_bound_templates,
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace autotune::testing
