#include "gpu/gpu_project.hpp"

namespace autotune::testing {
namespace {

using GpuNightly = GpuTest;

TEST_F(GpuNightly, AnEditThatMakesAnotherVariantFasterChangesOnlyThatRow) {
  project_.write("faults.cuh", read_file("tests/gpu/kernels/faults.cuh"));
  const auto tune_with = [&](int fourth_at_first_size_us) {
    write_space(fmt::format(R"(#include "faults.cuh"
template <int tile> __global__ void k(float* y, int n) {{
  const int lines[] = {{20 + 3 * n, 40 + 2 * n, 400 + n, n == 10 ? {} : 4 * n + 500}};
  spin(1000 * lines[tile - 1]);
  *y = 1;
}})",
                            fourth_at_first_size_us),
                R"(kernel: k<tile>
sizes: {n: [10, 100, 1000]}
parameters: {tile: [1, 2, 3, 4]}
launch: {block: 32, grid: 1}
arguments: [{name: y, type: float, count: 1, role: output}, {name: n, type: int, value: n}]
)");
    const nlohmann::json summary = project_.json("space.yaml");
    const auto record = nlohmann::json::parse(
        project_.read("out/records/" + summary["gpu"].get<std::string>() + "/space.json"));
    return std::pair(record["instances"][0]["rows"], summary["changes"].dump());
  };
  const auto [before, no_changes] = tune_with(90);
  const auto [after, changes] = tune_with(30);
  EXPECT_THAT(changes,
              ::testing::AllOf(HasSubstr("kernel.cuh changed"), HasSubstr("space at n=10: tile 1 -> 4")));
  EXPECT_EQ(after[1]["parameters"], before[1]["parameters"]);
  EXPECT_EQ(after[1]["below"], before[1]["below"]);
  EXPECT_EQ(after[2], before[2]);
}

}  // namespace
}  // namespace autotune::testing
