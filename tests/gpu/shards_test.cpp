#include "gpu/gpu_project.hpp"

namespace autotune::testing {
namespace {

/// 16 variants, which wait the longer the further `tile` is from 5.
class GpuShards : public GpuTest {
 protected:
  GpuShards() {
    write_space(R"(template <int tile>
__global__ void wait(int* out) {
  const long long start = clock64();
  while (clock64() - start < 20000 + 10000 * (tile - 5) * (tile - 5)) continue;
  *out = 1;
})",
                R"(kernel: wait<tile>
parameters: {tile: {from: 1, to: 16}}
launch: {block: 1, grid: 1}
arguments: [{name: out, type: int32, count: 1, role: output}]
)");
  }

  static void expect_whole_search(const nlohmann::json& summary) {
    EXPECT_EQ(summary["variants"]["ok"], 16);
    EXPECT_EQ(summary["winners"][0]["parameters"]["tile"], 5);
  }
};

TEST_F(GpuShards, MergeAndThenTheFinalsFindTheWinner) {
  const int first = project_.json("space.yaml --shard 1/2 --out a")["variants"]["ok"];
  const int second = project_.json("space.yaml --shard 2/2 --out b")["variants"]["ok"];
  EXPECT_EQ(first + second, 17);  // both try the default
  const Ran merged = project_.autotune("merge a b");
  ASSERT_EQ(merged.status, 0) << merged.err;
  EXPECT_THAT(merged.err, HasSubstr("the finals must still be run"));

  const nlohmann::json finals = project_.json("space.yaml");
  expect_whole_search(finals);
  EXPECT_EQ(finals["reused"], 16);
  const std::string header = project_.read("out/tuned_params.h");
  EXPECT_EQ(project_.autotune("merge b a").err, "");
  EXPECT_EQ(project_.read("out/tuned_params.h"), header);
}

TEST_F(GpuShards, AllDevicesAreTuned) { expect_whole_search(project_.json("space.yaml --device all")); }

TEST_F(GpuShards, AllDevicesAreOnlyTheVisibleOnes) {
  const Ran ran = project_.autotune("space.yaml --device all", "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("no GPU can be used"));
}

}  // namespace
}  // namespace autotune::testing
