// How results are compared, and what a failure's message says. Each folder of tests/gpu/checks is one case.
#include "gpu/case_test.hpp"

namespace autotune::testing {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;

TEST(CheckCases, AreValidSpacesWhoseVariantsAllCompile) {
  const Project project;
  int spaces = 0;
  for (const char* tree : {"tests/gpu/checks", "tests/gpu/rounding"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(fs::absolute(tree))) {
      if (entry.path().extension() != ".yaml") continue;
      ++spaces;
      const Ran ran =
          project.autotune("check --compile all " + shell_quote(entry.path().string()), without_nvcc());
      EXPECT_EQ(ran.status, 0) << entry.path() << "\n" << ran.err;
      EXPECT_THAT(ran.out, HasSubstr("of which 0 failed")) << entry.path();
    }
  }
  EXPECT_GT(spaces, 50);
}

using GpuChecks = GpuCaseTest;

TEST_F(GpuChecks, AMaskDoesNotLoosenTheCheckOnLiveScores) {
  ASSERT_TRUE(tunes("checks/masked_scores/k.yaml"));
  expect_only_right_value_ships("mode", 0, "wrong_result");
}

TEST_F(GpuChecks, LargeResultsDoNotLoosenTheCheckOnSmallOnes) {
  ASSERT_TRUE(tunes("checks/wide_range_exp/k.yaml"));
  expect_only_right_value_ships("fast", false, "wrong_result");
}

TEST_F(GpuChecks, SkippingMostOfASmallUpdateIsWrong) {
  ASSERT_TRUE(tunes("checks/small_update/k.yaml"));
  expect_only_right_value_ships("items", 1, "wrong_result");
}

TEST_F(GpuChecks, SkippingAllOfAnUpdateInBfloat16IsWrong) {
  ASSERT_TRUE(tunes("checks/empty_update/k.yaml"));
  expect_only_right_value_ships("mode", 0, "wrong_result");
}

TEST_F(GpuChecks, ALayerNormWhoseReferenceIsZeroAtTinySizesTunes) {
  ASSERT_TRUE(tunes("checks/layernorm_rejected/k.yaml"));
  expect_right_variants(4);
  expect_no_note("one draw");
}

TEST_F(GpuChecks, AtomicsInBfloat16Tune) {
  ASSERT_TRUE(tunes("checks/half_atomics/k.yaml"));
  expect_right_variants(4);
}

TEST_F(GpuChecks, AReferenceWhoseOrderVariesNamesTheKeyWithWhichItTunes) {
  expect_refusal("checks/compaction/k.yaml", 2, HasSubstr("compare: unordered"));
  ASSERT_TRUE(tunes("checks/compaction/unordered.yaml"));
  expect_right_variants(2);
}

TEST_F(GpuChecks, AVariantWithTheRightResultsInAnotherOrderNamesTheKey) {
  ASSERT_TRUE(tunes("checks/other_order/k.yaml"));
  expect_verdict("reversed", "true", "wrong_result", HasSubstr("compare: unordered"));
}

TEST_F(GpuChecks, AnUnorderedResultMustHaveTheSameElementsInTheSamePlaces) {
  for (const char* space : {"checks/any_order/indices.yaml", "checks/any_order/values.yaml"}) {
    SCOPED_TRACE(space);
    ASSERT_TRUE(tunes(space));
    for (const char* mode : {"forwards", "backwards"}) expect_verdict("mode", mode, "ok");
    for (const char* mode : {"drops", "duplicates", "one_too_far"})
      expect_verdict("mode", mode, "wrong_result");
  }
}

TEST_F(GpuChecks, UnorderedVectorsMustStayWhole) {
  ASSERT_TRUE(tunes("checks/any_order/pairs.yaml"));
  for (const char* mode : {"forwards", "backwards"}) expect_verdict("mode", mode, "ok");
  for (const char* mode : {"duplicates", "mixes_pairs"}) expect_verdict("mode", mode, "wrong_result");
}

TEST_F(GpuChecks, AVariantThatWritesPaddingWinsOnlyIfThatIsNotChecked) {
  ASSERT_TRUE(tunes("checks/padding/k.yaml"));
  expect_only_right_value_ships("V", 1, "wrong_result");
  ASSERT_TRUE(tunes("checks/padding/checked.yaml"));
  expect_right_variants(2);
  EXPECT_EQ(winning_value("V"), 4);
}

TEST_F(GpuChecks, OnlyTheElementsThatAreNotCheckedMayHoldAnything) {
  ASSERT_TRUE(tunes("checks/partly_checked/k.yaml"));
  for (const char* mode : {"zeroes_padding", "leaves_padding", "nan_in_padding"})
    expect_verdict("mode", mode, "ok");
  expect_verdict("mode", "drops_last_column", "wrong_result");
}

TEST_F(GpuChecks, ACheckerAloneJudgesAResultThatHasManyRightAnswers) {
  for (const char* space : {"checks/checker/k.yaml", "checks/checker/apart.yaml"}) {
    SCOPED_TRACE(space);
    ASSERT_TRUE(tunes(space));
    for (const char* mode : {"first_of_equals", "last_of_equals"}) expect_verdict("mode", mode, "ok");
    expect_verdict("mode", "skips_last_column", "wrong_result", HasSubstr("the checker"));
  }
}

TEST_F(GpuChecks, ACheckerThatAcceptsUntouchedOutputsIsRefused) {
  expect_refusal("checks/checker/lenient.yaml", 2, HasSubstr("could not fail"));
}

TEST_F(GpuChecks, AnUpdateThatRoundingSwallowsIsRefused) {
  expect_refusal("checks/lost_update/k.yaml", 2,
                 AllOf(HasSubstr("could not fail"), AnyOf(HasSubstr("weights"), HasSubstr("gradient"))));
}

TEST_F(GpuChecks, AResultThatOtherInputsGiveTooIsRefusedUnlessOneSizeTellsThemApart) {
  expect_refusal("checks/steady_mean/k.yaml", 2, AllOf(HasSubstr("could not fail"), HasSubstr("readings")));
  ASSERT_TRUE(tunes("checks/steady_mean/with_small_size.yaml"));
  expect_right_variants(2);
}

TEST_F(GpuChecks, FixedInputsAreNotedAsOneDraw) {
  ASSERT_TRUE(tunes("checks/fixed_inputs/k.yaml"));
  expect_right_variants(2);
  expect_note("one draw");
}

TEST_F(GpuChecks, CoarseRoundingNamesTheToleranceWithWhichItPasses) {
  ASSERT_TRUE(tunes("checks/coarse_rounding/k.yaml"));
  expect_verdict("through_half", "true", "wrong_result", AllOf(HasSubstr("rounding"), HasSubstr("rtol")));
  ASSERT_TRUE(tunes("checks/coarse_rounding/with_rtol.yaml"));
  expect_right_variants(2);
}

TEST_F(GpuChecks, AtolIsAllowedOnTopOfRtol) {
  ASSERT_TRUE(tunes("checks/coarse_rounding/with_atol.yaml"));
  expect_right_variants(2);
}

TEST_F(GpuChecks, NanCodesInRandomBytesAreNamed) {
  expect_refusal("checks/nan_codes/bytes.yaml", 2, HasSubstr("NaN codes"));
  expect_refusal("checks/nan_codes/words.yaml", 2, HasSubstr("NaN codes"));
}

TEST_F(GpuChecks, AParameterThatExplainsEveryFailureIsNamed) {
  ASSERT_TRUE(tunes("checks/one_bad_value/k.yaml"));
  expect_note("Every variant with items=4");
  expect_no_note("Every variant with block=");
}

}  // namespace
}  // namespace autotune::testing
