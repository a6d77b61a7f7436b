// Right kernels that round differently from a reference in double all pass under the default tolerances. Each
// is an instance of its space with a single variant, so that it ships, and meets every check on the way.
#include "gpu/case_test.hpp"

namespace autotune::testing {
namespace {

class GpuRounding : public GpuCaseTest {
 protected:
  void expect_all_ship(const std::string& space, int instances) {
    ASSERT_TRUE(tunes(fmt::format("rounding/{}.yaml", space)));
    expect_right_variants(instances);
    expect_no_note("barred");
    expect_no_note("aligned");
  }
};

TEST_F(GpuRounding, SumsInAnyOrder) { expect_all_ship("row_sum", 6); }

TEST_F(GpuRounding, OneSumByAtomics) { expect_all_ship("total", 2); }

TEST_F(GpuRounding, AtomicsInHalfPrecision) { expect_all_ship("column_sum", 2); }

TEST_F(GpuRounding, DotProductsOverSixDecades) { expect_all_ship("dot", 4); }

TEST_F(GpuRounding, MultiplyAddFusedOrNot) { expect_all_ship("multiply_add", 4); }

TEST_F(GpuRounding, LayerNormByAnyStatistics) { expect_all_ship("layer_norm", 5); }

TEST_F(GpuRounding, SoftmaxOnlineOrPlain) { expect_all_ship("softmax", 4); }

TEST_F(GpuRounding, GeluByTanhOrSigmoid) { expect_all_ship("gelu", 4); }

TEST_F(GpuRounding, ScansInAnyOrder) { expect_all_ship("scan", 3); }

TEST_F(GpuRounding, MatmulThenRelu) { expect_all_ship("matmul_relu", 4); }

TEST_F(GpuRounding, AnOptimiserStepInPlace) { expect_all_ship("adam", 4); }

TEST_F(GpuRounding, AStencilOnIntegerPixels) { expect_all_ship("high_pass", 3); }

}  // namespace
}  // namespace autotune::testing
