#include "codegen/cuda_project.hpp"

namespace autotune::testing {
namespace {

TEST(GpuLauncher, RunsWhatTheRecordsSay) {
  if (shell("nvidia-smi -L").status != 0) GTEST_SKIP() << "needs a GPU";
  const CudaProject project;
  ASSERT_THAT(project.build("-arch=native"), Succeeds());
  EXPECT_THAT(project.run("./on_gpu"), Succeeds());
}

}  // namespace
}  // namespace autotune::testing
