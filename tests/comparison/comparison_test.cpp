// The rule that judges each element. The worker's kernels call these same functions.
#include "gpu/comparison.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>

#include "gpu/mismatch.hpp"
#include "gpu/patterns.hpp"
#include "gpu/rule.hpp"

namespace autotune {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

Buffer result_of(ElementType type, Role role = Role::output) {
  return {.name = "y",
          .type = type,
          .count = 1000,
          .role = role,
          .tolerance = {.rtol = traits_of(type).default_rtol}};
}

/// A thousand results of this size, from floating inputs of size 1.
ResultSummary summary_with(double rms, double change_rms = 0) {
  return {
      .written = 1000, .rms = rms, .change_rms = change_rms, .least_input_rms = 1, .has_sensitivities = true};
}

bool passes(double actual, const Rule& rule, const ExpectedElement& right) {
  return error_ratio(actual, rule, right) <= 1;
}

ElementType any_floating_type() {
  return *rc::gen::element(ElementType::float16, ElementType::bfloat16, ElementType::float32,
                           ElementType::float64);
}

SizeKind any_size_kind() { return *rc::gen::element(SizeKind::ordinary, SizeKind::tiny, SizeKind::huge); }

/// Spread evenly over the logarithms.
double any_magnitude(int lowest_exponent, int highest_exponent) {
  return std::pow(
      10, *rc::gen::resize(100, rc::gen::inRange(100 * lowest_exponent, 100 * highest_exponent)) / 100.0);
}

double any_sign() { return *rc::gen::element(-1.0, 1.0); }

RC_GTEST_PROP(Comparison, AFewStepsOfRoundingAlwaysPass, ()) {
  const ElementType type = any_floating_type();
  const Rule rule = make_rule(result_of(type), summary_with(any_magnitude(-3, 4)), any_size_kind());
  const double right = any_sign() * any_magnitude(-3, 4);
  RC_ASSERT(passes(right * (1 + any_sign() * 3 * traits_of(type).epsilon), rule, {right}));
}

RC_GTEST_PROP(Comparison, LargeElementsDoNotLoosenTheCheckOnSmallOnes, ()) {
  const ElementType type = any_floating_type();
  const Rule rule = make_rule(result_of(type), summary_with(any_magnitude(0, 30)), SizeKind::ordinary);
  const double right = any_sign() * any_magnitude(0, 3);
  const double error = any_sign() * 4 * traits_of(type).default_rtol * right;
  RC_ASSERT_FALSE(passes(right + error, rule, {right, std::abs(right)}));
  RC_ASSERT_FALSE(passes(0, rule, {right, std::abs(right)}));
}

RC_GTEST_PROP(Comparison, TermsThatCancelGetRoomForTheirOwnRounding, ()) {
  const ElementType type = any_floating_type();
  const double terms = any_magnitude(1, 4);
  const Rule rule = make_rule(result_of(type), summary_with(terms), SizeKind::ordinary);
  const double actual = any_sign() * 3 * traits_of(type).epsilon * terms;
  RC_ASSERT(passes(actual, rule, {0, terms}));
}

RC_GTEST_PROP(Comparison, NoSensitivityExcusesMoreThanTheScaleOfTheWholeResult, ()) {
  const ElementType type = any_floating_type();
  const double rms = any_magnitude(-2, 4);
  const Rule rule = make_rule(result_of(type), summary_with(rms), SizeKind::ordinary);
  RC_ASSERT_FALSE(passes(1.01 * traits_of(type).default_rtol * rms, rule, {0, HUGE_VAL}));
}

RC_GTEST_PROP(Comparison, AnUpdateIsJudgedByItsChangePlusTheRoundingOfWhatIsStored, ()) {
  const ElementType type = any_floating_type();
  const double epsilon = traits_of(type).epsilon;
  const double start = any_sign() * any_magnitude(-2, 3);
  const double change = any_sign() * 4 * epsilon * start;
  const Rule rule = make_rule(result_of(type, Role::inout), summary_with(std::abs(start), std::abs(change)),
                              SizeKind::ordinary);
  const ExpectedElement right{start + change, std::abs(start), start, std::abs(change)};
  RC_ASSERT(passes(right.value + any_sign() * epsilon * start, rule, right));
  RC_ASSERT_FALSE(passes(start, rule, right));
}

RC_GTEST_PROP(Comparison, RtolScalesTheWholeRuleAndAtolComesOnTop, ()) {
  Buffer result = result_of(any_floating_type());
  const ResultSummary summary = summary_with(any_magnitude(-3, 4));
  const ExpectedElement right{any_sign() * any_magnitude(-3, 4), any_magnitude(-3, 4)};
  const double room = rounding_tolerance(make_rule(result, summary, SizeKind::ordinary), right);
  result.tolerance = {.rtol = 8 * result.tolerance.rtol, .atol = room * any_magnitude(0, 3)};
  const Rule rule = make_rule(result, summary, SizeKind::ordinary);
  const double allowed = 8 * room + *result.tolerance.atol;
  RC_ASSERT(passes(right.value + any_sign() * 0.99 * allowed, rule, right));
  RC_ASSERT_FALSE(passes(right.value + any_sign() * 1.01 * allowed, rule, right));
}

RC_GTEST_PROP(Comparison, NanAndInfinityMatchOnlyThemselves, ()) {
  Buffer result = result_of(any_floating_type());
  result.tolerance.atol = 1e30;
  const Rule rule = make_rule(result, summary_with(any_magnitude(-3, 30)), any_size_kind());
  const std::array<double, 4> values{any_magnitude(-3, 4), nan, HUGE_VAL, -HUGE_VAL};
  for (size_t actual = 0; actual < values.size(); ++actual) {
    for (size_t right = 0; right < values.size(); ++right)
      RC_ASSERT(passes(values.at(actual), rule, {values.at(right), HUGE_VAL}) == (actual == right));
  }
}

RC_GTEST_PROP(Comparison, IntegersMustBeExactEvenWhereDoublesCannotTellThemApart, (int64_t right)) {
  const Rule rule = make_rule(result_of(ElementType::int64), summary_with(1e18), any_size_kind());
  const uint64_t bits = static_cast<uint64_t>(right) ^ 1;
  RC_ASSERT(judge_element(bits, poisons[0], ElementType::int64, rule, {static_cast<double>(right)}).flaw !=
            Flaw::none);
}

TEST(Comparison, AnExactZeroLeavesRoomForCancellationAgainstConstants) {
  const Rule rule = make_rule(result_of(ElementType::float32), summary_with(1), SizeKind::ordinary);
  EXPECT_TRUE(passes(-0.0, rule, {0}));
  EXPECT_TRUE(passes(2e-7, rule, {0}));
  EXPECT_FALSE(passes(1e-5, rule, {0}));
}

TEST(Comparison, ATinySizeWhoseResultsAreAllZeroBorrowsTheScaleOfTheTunedOnes) {
  Buffer result = result_of(ElementType::float32);
  result.tuned_scale = 1;
  const Rule rule = make_rule(result, {.written = 1, .least_input_rms = 1}, SizeKind::tiny);
  EXPECT_TRUE(passes(3e-5, rule, {0}));
  EXPECT_FALSE(passes(0.01, rule, {0}));
}

TEST(Comparison, SaysHowAnElementIsWrong) {
  const auto flaw_of = [](uint32_t bits, Role role, const ExpectedElement& right) {
    const Rule rule =
        make_rule(result_of(ElementType::float32, role), summary_with(1, 1), SizeKind::ordinary);
    return judge_element(bits, pattern_at(poisons[0], 0, 4), ElementType::float32, rule, right).flaw;
  };
  const auto poison = static_cast<uint32_t>(poisons[0]);
  EXPECT_EQ(flaw_of(std::bit_cast<uint32_t>(2.00001F), Role::output, {2}), Flaw::none);
  EXPECT_EQ(flaw_of(std::bit_cast<uint32_t>(2.1F), Role::output, {2}), Flaw::differs);
  EXPECT_EQ(flaw_of(std::bit_cast<uint32_t>(1.0F), Role::inout, {2, 0, 1}), Flaw::not_updated);
  EXPECT_EQ(flaw_of(poison, Role::output, {2}), Flaw::not_written);
  EXPECT_EQ(flaw_of(poison, Role::output, {nan}), Flaw::not_written);
  EXPECT_EQ(flaw_of(0x7fffffff, Role::output, {nan}), Flaw::none);
}

RC_GTEST_PROP(Comparison, SortKeysAreInTheOrderOfTheValues, ()) {
  const ElementTraits type = *rc::gen::elementOf(std::vector(element_types.begin(), element_types.end()));
  const auto any_bits = [&] {
    return pattern_at(*rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()), 0, type.bytes);
  };
  const uint64_t a = any_bits();
  const uint64_t b = any_bits();
  RC_PRE(value_of(a, type.type) < value_of(b, type.type));
  RC_ASSERT(sort_key(a, type.type, type.bytes) < sort_key(b, type.type, type.bytes));
}

RC_GTEST_PROP(Comparison, PackedSensitivitiesKeepTheirOrderAndFiveDigits, ()) {
  const double value = any_magnitude(-300, 300);
  RC_ASSERT(pack_sensitivity(value) < pack_sensitivity(1.001 * value));
  RC_ASSERT(std::abs(unpack_sensitivity(pack_sensitivity(value)) / value - 1) < 1e-5);
}

TEST(Mismatch, NamesRoundingOnlyWhereItIsLikely) {
  const Workload workload{.buffers = {result_of(ElementType::float32)}};
  Mismatch mismatch{.buffer = 0, .count = 1};
  mismatch.worst.actual = 1.0003;
  mismatch.worst.right.value = 1;
  mismatch.worst.judgement = {Flaw::differs, 3};
  EXPECT_THAT(describe(mismatch, workload), HasSubstr("if that is rounding, raise `rtol`"));
  mismatch.worst.actual = 1.3;
  mismatch.worst.judgement.excess = 3000;
  EXPECT_THAT(describe(mismatch, workload), Not(HasSubstr("rounding")));
  mismatch.is_reordered = true;
  EXPECT_THAT(describe(mismatch, workload), HasSubstr("compare: unordered"));
}

}  // namespace
}  // namespace autotune
