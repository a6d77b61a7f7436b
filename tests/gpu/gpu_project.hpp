#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "support/project.hpp"

namespace autotune::testing {

using ::testing::HasSubstr;

/// Runs the real program on a real GPU.
class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "needs a GPU";
  }

  /// Writes kernel.cuh, and space.yaml with that as its source.
  void write_space(const std::string& kernel, const std::string& space) const {
    project_.write("kernel.cuh", kernel);
    project_.write("space.yaml", "source: kernel.cuh\n" + space);
  }

  /// Tunes, and expects this many variants to be right and no others to exist.
  void expect_all_right(int variants) const {
    const nlohmann::json counts = project_.json("space.yaml")["variants"];
    for (const auto& [status, count] : counts.items()) {
      EXPECT_EQ(count, status == "ok" ? variants : 0)
          << status << "\n"
          << (count > 0 && status != "ok" ? project_.autotune("space.yaml").out : "");
    }
  }

  Project project_;
};

}  // namespace autotune::testing
