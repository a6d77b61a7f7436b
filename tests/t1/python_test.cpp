// Compares the translation of random expressions with what python3 makes of them.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "base/text.hpp"
#include "expr/scope.hpp"
#include "support/scratch.hpp"
#include "support/shell.hpp"
#include "t1/python.hpp"

namespace autotune::testing {
namespace {

constexpr std::array<int64_t, 5> signed_values{-7, -2, 0, 3, 10};
constexpr std::array<int64_t, 4> positive_values{1, 3, 6, 49};

std::string random_python(std::mt19937& random, int depth) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return std::string(choices.begin()[random() % choices.size()]);
  };
  if (depth == 0) return pick({"a", "b", "a", "b", "0", "1", "2", "3", "10", "0.5", "0.1", "2.0", "True"});
  const std::string form = pick({"@ + @",
                                 "@ - @",
                                 "@ * @",
                                 "(@) * (@)",
                                 "@ / @",
                                 "(@) / (@)",
                                 "(@) // (@)",
                                 "@ % @",
                                 "(@) % (@)",
                                 "-@",
                                 "(@) ** 2",
                                 "2 ** -(b % 3)",
                                 "(not @)",
                                 "(@ and @)",
                                 "(@ or @)",
                                 "(@ if @ else @)",
                                 "(@ < @ <= @)",
                                 "(@ == @)",
                                 "(@ != @ > @)",
                                 "min(@, @)",
                                 "max([@, @])",
                                 "abs(@)",
                                 "int(@)",
                                 "round(@)",
                                 "math.ceil(@)",
                                 "math.floor(@)",
                                 "(@ in (1, b))",
                                 "(@ not in [0, 3])",
                                 "(a & b ^ 3 | 4)",
                                 "(~a << 2 >> 1)",
                                 "[2, 5, 7][a % 3]",
                                 "sum(k * b for k in range(3) if k != 1)",
                                 "int(math.log2(b))"});
  std::string text;
  for (const char c : form)
    text += c == '@' ? random_python(random, random() % 4 == 0 ? 0 : depth - 1) : std::string(1, c);
  return text;
}

t1::Tunable tunable_of(const std::string& name, std::span<const int64_t> values) {
  t1::Tunable tunable{name};
  for (const int64_t value : values) {
    tunable.values.push_back({value});
    tunable.spellings.push_back(std::to_string(value));
  }
  return tunable;
}

/// For each a and b, the value or null.
nlohmann::json translated_values(const std::string& text) {
  t1::Python python{};
  python.tunables = {{"a", tunable_of("a", signed_values)}, {"b", tunable_of("b", positive_values)}};
  std::string code;
  try {
    code = python.integer(text).text;
  } catch (const t1::Raised&) {
    code = "b / 0";
  }
  const Expression expression = Expression::parse(code, {.variables = {{"a", 0}, {"b", 1}}}, {});
  nlohmann::json values;
  for (const int64_t a : signed_values) {
    for (const int64_t b : positive_values) {
      const Checked value = value_of(expression.root(), std::array{a, b});
      values.push_back(value.ok ? nlohmann::json(value.value) : nlohmann::json());
    }
  }
  return values;
}

TEST(Python, RandomExpressionsMeanWhatTheyDoInPython) {
  std::mt19937 random(1);
  std::vector<std::string> texts;
  texts.reserve(1500);
  for (int i = 0; i < 1500; ++i) texts.push_back(fmt::format("({}) * 60", random_python(random, 1 + i % 3)));
  const Scratch folder;
  const auto input = folder.write("input.json", nlohmann::json{texts, signed_values, positive_values}.dump());
  const auto script = folder.write("oracle.py", R"(
import json, math, sys
texts, all_a, all_b = json.load(open(sys.argv[1]))
def value(code, a, b):
    try:
        return int(eval(code, {"a": a, "b": b, "math": math}))
    except ZeroDivisionError:
        return None
codes = [compile(text, "", "eval") for text in texts]
print(json.dumps([[value(code, a, b) for a in all_a for b in all_b] for code in codes]))
)");
  const Ran ran = shell("python3 " + shell_quote(script.string()) + " " + shell_quote(input.string()));
  ASSERT_EQ(ran.status, 0) << ran.err;
  const auto expected = nlohmann::json::parse(ran.out);
  for (size_t i = 0; i < texts.size(); ++i) {
    SCOPED_TRACE(texts[i]);
    EXPECT_NO_THROW(EXPECT_EQ(translated_values(texts[i]).dump(), expected[i].dump()));
  }
}

TEST(Python, OrdinaryConditionsStayReadable) {
  t1::Python python{};
  python.tunables = {{"a", tunable_of("a", positive_values)}, {"b", tunable_of("b", positive_values)}};
  EXPECT_EQ(python.condition("a%b==0 or not (a==1 and b<3)").text, "a % b == 0 or not (a == 1 and b < 3)");
  EXPECT_EQ(python.condition("a/4 <= max(b)").text, "a <= 49 * 4");
}

}  // namespace
}  // namespace autotune::testing
