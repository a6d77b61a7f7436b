#include <fmt/core.h>
#include <rapidcheck.h>

#include <bit>
#include <limits>

#include "expr/bounds.hpp"
#include "expr/scope.hpp"
#include "samples.hpp"

namespace autotune::testing {
namespace {

using ::testing::HasSubstr;

constexpr int64_t lowest = std::numeric_limits<int64_t>::min();
constexpr int64_t highest = std::numeric_limits<int64_t>::max();
const std::vector<int64_t> a7_b2_zero_tiled{7, 2, 0, 1};

Expression parsed(const std::string& text, bool is_real = false) {
  const Scope scope{.variables = {{"a", 0}, {"b", 1}, {"zero", 2}, {"mode", 3, {}, {0, 1, 2}}},
                    .words = {"ns::plain", "tiled", "a", "other"},
                    .is_real = is_real};
  return Expression::parse(text, scope, {"f", 3});
}

TEST(Expression, MeansWhatItDoesInAKernel) {
  const std::vector<std::pair<std::string, int64_t>> cases{{"(a + b - 1) / b", 4},
                                                           {"-a / b", -3},
                                                           {"-a // b", -4},
                                                           {"-a % b", -1},
                                                           {"1 + 2 * 3 << 1", 14},
                                                           {"2**3**2", 512},
                                                           {"-2**2", -4},
                                                           {"1e6 + 1_000 + 1'000", 1002000},
                                                           {"0x10 | 0b11", 19},
                                                           {"1.5e3", 1500},
                                                           {"1LL << 40", int64_t{1} << 40},
                                                           {"-9223372036854775808", lowest},
                                                           {"9223372036854775807", highest},
                                                           {"1 <= a <= 5", 0},
                                                           {"9 > a > b", 1},
                                                           {"(1 <= a) <= 5", 1},
                                                           {"a xor 2", 5},
                                                           {"a ^ b", 5},
                                                           {"a ^ 1", 6},
                                                           {"not zero and a", 1},
                                                           {"not (a == b)", 1},
                                                           {"!a == zero", 1},
                                                           {"zero && a / zero", 0},
                                                           {"a or a / zero", 1},
                                                           {"zero ? a / zero : b ? 3 : 4", 3},
                                                           {"min(a, 9, b) + max(a, b)", 9},
                                                           {"ceil_div(a, b)", 4},
                                                           {"round_up(a, 4)", 8},
                                                           {"is_pow2(b) + is_pow2(a) + is_pow2(zero)", 1},
                                                           {"True + false", 1},
                                                           {"mode == tiled", 1},
                                                           {"'tiled' != mode", 0},
                                                           {"mode == ns::plain", 0},
                                                           {"mode == a", 0},
                                                           {"mode == (b ? tiled : a)", 1}};
  for (const auto& [text, value] : cases) EXPECT_EQ(parsed(text).evaluate(a7_b2_zero_tiled), value) << text;
}

TEST(Expression, EvaluatesInDoubleForFloatingTypes) {
  const std::vector<std::pair<std::string, double>> cases{{"a / b", 3.5},
                                                          {"a // b", 3},
                                                          {"a % 2.5", 2},
                                                          {"0.5f * .5", 0.25},
                                                          {"2**-1", 0.5},
                                                          {"(a / b & 1) / 2", 0.5},
                                                          {"zero ? 1 / zero : 1e-3", 1e-3},
                                                          {"-inf", -HUGE_VAL},
                                                          {"-.inf", -HUGE_VAL}};
  for (const auto& [text, value] : cases) {
    EXPECT_EQ(parsed(text, true).evaluate_real(a7_b2_zero_tiled), value) << text;
  }
  EXPECT_THAT(refusal_of([] { parsed("a / zero", true).evaluate_real(a7_b2_zero_tiled); }),
              HasSubstr("division by zero with a=7 zero=0"));
}

TEST(Expression, RefusalsNameThePlaceTheCauseAndTheRemedy) {
  std::string long_sum = "1";
  std::string doubling_chain = "a";
  for (int i = 0; i < 200; ++i) long_sum += "+1";
  for (int i = 0; i < 40; ++i) doubling_chain = fmt::format("(0 < {} < 9)", doubling_chain);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"2^20", "write 2**20"},
      {"4 * a^2", "write a**2"},
      {"2^b", "write 2**b"},
      {"not a == b", "write `not (a == b)`"},
      {"not a % b", "write `not (a % b)`"},
      {"a & 1 == 0", "add parentheses"},
      {"a < b == 1", "do not form a chain"},
      {"a = b", "compare with =="},
      {"a if b else 1", "c ? a : b"},
      {"010", "leading zero"},
      {"64k", "not a number"},
      {"1,000", "unexpected ','"},
      {"a * 0.5", "0.5 is not a 64-bit integer"},
      {"1e19", "below 2**63"},
      {"zeor", "did you mean 'zero'?"},
      {"ceildiv(a, b)", "did you mean 'ceil_div'?"},
      {"min(a)", "min has 1 argument; give it 2"},
      {"(a", "add ')'"},
      {"", "ends too soon"},
      {"a \u00d7 b", "unexpected '\u00d7'"},
      {"mode + 1", "is a word, not a number"},
      {"mode == 1", "not one of the possible words"},
      {"mode == other", "not one of the possible words"},
      {"a == 'tiled'", "is a word"},
      {"a % zero", "'a % zero' has a division by zero with a=7 zero=0"},
      {"a ** 40", "overflows 64 bits with a=7"},
      {"1 << 63", "overflows 64 bits"},
      {"a >> 64", "outside 0 to 63"},
      {"b ** -1", "negative exponent"},
      {"mode == tiled ? 1 / zero : 2**64", "by zero with zero=0 mode=tiled"},
      {std::string(100000, '('), "limit of 100 levels"},
      {std::string(100000, '-'), "limit of 100 levels"},
      {long_sum, "limit of 100 levels"},
      {doubling_chain, "2000 terms"}};
  for (const auto& refused : cases) {
    const std::string message = refusal_of([&] { parsed(refused.first).evaluate(a7_b2_zero_tiled); });
    EXPECT_THAT(message, ::testing::StartsWith("f:3: "));
    EXPECT_THAT(message, HasSubstr(refused.second));
  }
}

using Wide = __int128;
using Exact = std::optional<Wide>;

Wide wide_floor(Wide a, Wide b) { return (a - ((a % b) + b) % b) / b; }

Exact wide_power(Wide base, Wide exponent) {
  if (exponent < 0) return {};
  if (exponent > 64) exponent = 64 + exponent % 2;
  Wide result = 1;
  for (; exponent > 0 && result >= lowest && result <= highest; --exponent) result *= base;
  return result;
}

Exact unless(bool fails, Wide value) { return fails ? Exact() : value; }

struct WideOperation {
  const char* pattern;
  Exact (*apply)(Wide a, Wide b);
};

const std::vector<WideOperation> wide_operations{
    {"({} + {})", [](Wide a, Wide b) { return Exact(a + b); }},
    {"({} - {})", [](Wide a, Wide b) { return Exact(a - b); }},
    {"({} * {})", [](Wide a, Wide b) { return Exact(a * b); }},
    {"({} / {})", [](Wide a, Wide b) { return b == 0 ? Exact() : a / b; }},
    {"({} % {})", [](Wide a, Wide b) { return b == 0 ? Exact() : a % b; }},
    {"({} // {})", [](Wide a, Wide b) { return b == 0 ? Exact() : wide_floor(a, b); }},
    {"ceil_div({}, {})", [](Wide a, Wide b) { return b == 0 ? Exact() : -wide_floor(-a, b); }},
    {"round_up({}, {})",
     [](Wide a, Wide b) { return b == 0 || a / b > highest ? Exact() : -wide_floor(-a, b) * b; }},
    {"({} ** {})", wide_power},
    {"({} << {})", [](Wide a, Wide b) { return unless(b < 0 || b > 63, a * (Wide{1} << (b & 63))); }},
    {"({} >> {})",
     [](Wide a, Wide b) { return unless(b < 0 || b > 63, wide_floor(a, Wide{1} << (b & 63))); }},
    {"({} & {})", [](Wide a, Wide b) { return Exact(a & b); }},
    {"({} | {})", [](Wide a, Wide b) { return Exact(a | b); }},
    {"({} xor ~{})", [](Wide a, Wide b) { return Exact(a ^ ~b); }},
    {"min({}, -{})", [](Wide a, Wide b) { return unless(b == lowest, std::min(a, -b)); }},
    {"max({}, {})", [](Wide a, Wide b) { return Exact(std::max(a, b)); }},
    {"({} < {})", [](Wide a, Wide b) { return Exact(a < b); }},
    {"({} >= {})", [](Wide a, Wide b) { return Exact(a >= b); }},
    {"({} == {})", [](Wide a, Wide b) { return Exact(a == b); }},
    {"(!{} != is_pow2({}))", [](Wide a, Wide b) {
       return Exact((a == 0) != (b > 0 && std::has_single_bit(static_cast<uint64_t>(b))));
     }}};

int any_below(size_t count) { return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(count))); }

int64_t any_operand() {
  const std::vector<int64_t> edges{lowest, lowest + 1, highest, 63, 64, 1LL << 31, -(1LL << 32), 3037000500};
  const int kind = any_below(8);
  if (kind == 0) return *rc::gen::arbitrary<int64_t>();
  return kind == 1 ? edges[any_below(edges.size())] : any_below(19) - 9;
}

struct Generated {
  std::string text;
  Exact value;
};

Generated any_expression(int depth, const std::vector<int64_t>& values) {
  if (depth == 0) {
    const int slot = any_below(3);
    const int64_t value = slot < 2 ? values[slot] : any_operand();
    return {slot < 2 ? std::string(1, "ab"[slot]) : fmt::format("({})", value), value};
  }
  const Generated a = any_expression(any_below(depth), values);
  const Generated b = any_expression(any_below(depth), values);
  if (any_below(8) == 0) {
    const bool is_and = any_below(2) == 0;
    const Generated& last = a.value && (*a.value != 0) == is_and ? b : a;
    return {fmt::format("({} {} {})", a.text, is_and ? "&&" : "||", b.text),
            unless(!last.value, last.value.value_or(0) != 0)};
  }
  const WideOperation& operation = wide_operations[any_below(wide_operations.size())];
  const Exact result = a.value && b.value ? operation.apply(*a.value, *b.value) : Exact();
  return {fmt::format(fmt::runtime(operation.pattern), a.text, b.text),
          result && *result >= lowest && *result <= highest ? result : Exact()};
}

TEST(Expression, AgreesWithWideArithmeticAndStaysWithinItsBounds) {
  EXPECT_TRUE(rc::check([] {
    for (int round = 0; round < 50; ++round) {
      const std::vector<int64_t> values{any_operand(), any_operand()};
      const Generated expected = any_expression(1 + any_below(4), values);
      std::vector<Bounds> ranges;
      for (const int64_t value : values) {
        const auto [low, high] = std::minmax({value, any_operand(), any_operand()});
        ranges.push_back({low, high});
      }
      const Expression expression = parsed(expected.text);
      const Bounds bounds = bounds_of(expression.root(), ranges);
      if (expected.value) {
        RC_ASSERT(expression.evaluate(values) == static_cast<int64_t>(*expected.value));
        RC_ASSERT(bounds.includes(static_cast<int64_t>(*expected.value)));
      } else {
        RC_ASSERT_THROWS_AS(expression.evaluate(values), InputError);
        RC_ASSERT(bounds.may_fail);
      }
    }
  }));
}

}  // namespace
}  // namespace autotune::testing
