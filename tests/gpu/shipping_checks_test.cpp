// Variants that are right only by luck of size, alignment or earlier state must not ship. Each folder of
// tests/gpu/checks is one case, and one with a main.cu is also judged by that program.
#include "gpu/case_test.hpp"

namespace autotune::testing {
namespace {

using ::testing::AnyOf;

using GpuShippingChecks = GpuCaseTest;

TEST_F(GpuShippingChecks, AVectorPathThatDropsAPartialTileLoses) {
  ASSERT_TRUE(tunes("checks/only_odd_sizes/k.yaml"));
  expect_only_right_value_ships("items", 1, "wrong_result");
  expect_program_is_right();
}

TEST_F(GpuShippingChecks, TheRowsOfARangeAreRightThroughoutIt) {
  ASSERT_TRUE(tunes("checks/ranges/k.yaml"));
  EXPECT_THAT(shipped_values("is_faulty"), ::testing::Each(Json(false)));
  expect_program_is_right();
}

TEST_F(GpuShippingChecks, AnOverrunWithOneRaggedDimensionLoses) {
  ASSERT_TRUE(tunes("checks/one_ragged_dimension/k.yaml"));
  expect_only_right_value_ships("per_thread", 1, "out_of_bounds");
}

TEST_F(GpuShippingChecks, AMaximumThatReadsPastTheEndLoses) {
  ASSERT_TRUE(tunes("checks/max_reads_past_end/k.yaml"));
  expect_only_right_value_ships("vec", 1, AnyOf("wrong_result", "out_of_bounds"));
}

TEST_F(GpuShippingChecks, AStencilThatReadsPastItsScratchLoses) {
  ASSERT_TRUE(tunes("checks/scratch_read_past_end/k.yaml"));
  expect_only_right_value_ships("items", 1, AnyOf("wrong_result", "out_of_bounds"));
}

TEST_F(GpuShippingChecks, AnUnusedReadJustOutsideABufferIsOutOfBounds) {
  ASSERT_TRUE(tunes("checks/unused_read/k.yaml"));
  expect_only_right_value_ships("neighbour", 0, "out_of_bounds");
  for (const char* neighbour : {"1", "-1"}) expect_verdict("neighbour", neighbour, "out_of_bounds");
}

TEST_F(GpuShippingChecks, ARaceThatStaleSharedMemoryHidesLoses) {
  ASSERT_TRUE(tunes("checks/stale_shared_race/k.yaml"));
  expect_only_right_value_ships("block", 32, "wrong_result");
}

TEST_F(GpuShippingChecks, ARaceThatOnlyTheSanitizerSeesLoses) {
  ASSERT_TRUE(tunes("checks/hidden_race/k.yaml"));
  expect_only_right_value_ships("barrier", true, "wrong_result");
  expect_verdict("barrier", "false", "wrong_result", HasSubstr("racecheck"));
}

TEST_F(GpuShippingChecks, NothingShipsIfEveryVariantReadsUnwrittenSharedMemory) {
  expect_refusal("checks/uninit_shared/k.yaml", 1, ::testing::_);
}

TEST_F(GpuShippingChecks, ScratchThatIsNeverResetIsRefusedByName) {
  expect_refusal("checks/scratch_max_not_reset/k.yaml", 1, HasSubstr("'peak'"));
}

TEST_F(GpuShippingChecks, ADeviceVariableIsRefusedUnlessItIsReset) {
  expect_refusal("checks/variable_not_reset/k.yaml", 1, ::testing::_);
  ASSERT_TRUE(tunes("checks/variable_not_reset/cleared.yaml"));
  expect_right_variants(2);
}

TEST_F(GpuShippingChecks, RowsThatSpoilEachOthersScratchAreRightInAnyOrder) {
  ASSERT_TRUE(tunes("checks/scratch_shared_by_rows/k.yaml"));
  expect_right_variants(3);
  expect_note("scratch");
  expect_program_is_right();
}

TEST_F(GpuShippingChecks, ARowThatAnotherSpoilsThroughAVariableLoses) {
  ASSERT_TRUE(tunes("checks/variable_shared_by_rows/k.yaml"));
  expect_only_right_value_ships("layout", 0, "wrong_result");
  expect_verdict("layout", "1", "wrong_result", HasSubstr("leaves in a `__device__` variable"));
}

TEST_F(GpuShippingChecks, TheManualsExampleIsRightOnUsedMemory) {
  expect_program_is_right("tests/gpu/checks/dirty_ticket/main.cu", "-Itemplates -Iout");
}

TEST_F(GpuShippingChecks, InitScratchGivesEachKindOfFill) {
  ASSERT_TRUE(tunes("checks/filled_scratch/k.yaml"));
  expect_right_variants(2);
  expect_program_is_right();
}

TEST_F(GpuShippingChecks, ARowThatNeedsUndeclaredAlignmentShipsAndIsPassedOverForOtherPointers) {
  ASSERT_TRUE(tunes("checks/undeclared_alignment/k.yaml"));
  expect_right_variants(2);
  EXPECT_THAT(shipped_values("vectorised"), ::testing::Each(Json(true)));
  expect_note("aligned");
  expect_program_is_right();
}

TEST_F(GpuShippingChecks, AlignmentIsNotedOnlyIfAlignPromisesTooLittle) {
  ASSERT_TRUE(tunes("checks/undeclared_alignment/understated.yaml"));
  expect_right_variants(2);
  expect_note("aligned");
  ASSERT_TRUE(tunes("checks/undeclared_alignment/declared.yaml"));
  expect_right_variants(2);
  expect_no_note("aligned");
}

TEST_F(GpuShippingChecks, ARowWhoseOffsetWrapsIsBarredOnlyAtLargeSizes) {
  ASSERT_TRUE(tunes("checks/above_largest_size/k.yaml"));
  EXPECT_EQ(winning_value("narrow"), true);
  expect_note("barred");
  expect_program_is_right();
}

TEST_F(GpuShippingChecks, ARowStaysWhereASlowReferenceCannotCheckIt) {
  ASSERT_TRUE(tunes("checks/slow_reference/k.yaml"));
  expect_right_variants(2);
  expect_note("not checked");
  expect_no_note("barred");
}

}  // namespace
}  // namespace autotune::testing
