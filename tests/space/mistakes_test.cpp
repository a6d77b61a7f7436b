#include <fmt/core.h>

#include "samples.hpp"
#include "space/valid_set.hpp"

namespace autotune::testing {
namespace {

struct Mistake {
  std::string from;
  std::string to;
  int line;
  std::string message;
};

void expect_refused(const std::vector<Mistake>& mistakes) {
  const SpaceFolder folder;
  for (const Mistake& mistake : mistakes) {
    const std::string message =
        refusal_of([&] { default_config(folder.space({{mistake.from, mistake.to}}), typical_device(90)); });
    const Location where{(folder / "s.yaml").string(), mistake.line};
    EXPECT_THAT(message, ::testing::AllOf(::testing::StartsWith(where.text() + ": "),
                                          ::testing::HasSubstr(mistake.message)))
        << mistake.to.substr(0, 100);
  }
}

const std::string the_constraint = "block * waves <= 256";

TEST(Mistakes, InYaml) {
  expect_refused({
      {"", "name: again\n", 20, "duplicate key 'name', first on line 1"},
      {"", "---\nname: b\n", 21, "second YAML document"},
      {"", "options: '-DX\n", 20, "quote is never closed"},
      {"k.cu", "\"k.cu", 2, "quote is never closed"},
      {"  waves:", "\twaves:", 9, "not tabs"},
      {the_constraint, "!waves && block", 11, "leading '!'"},
      {the_constraint, "! waves", 11, "leading '!'"},
      {the_constraint, "!(waves == 2)", 11, "leading '!'"},
      {the_constraint, "waves ? 1 : 0", 11, "quote it"},
      {the_constraint, "block > 64\n    - waves > 1", 11, "align the dashes"},
      {"block: block", "block: waves ? 1 : 2", 14, "quote it"},
      {"[1, 2]", "[min(1, 2)]", 9, "quote the whole expression"},
      {"count: n", "count: max(n, 1)", 17, "quote the whole expression"},
      {"[1, 2]", "[1, 010]", 9, "leading zero"},
      {"1000000", "1,000,000", 5, "leading zero"},
      {"[plain, tiled]", "[plain, null]", 8, "in quotes if it is 'null'"},
      {"{block: 128,", "{block:128,", 12, "blank after the colon"},
      {"[1, 2]", "&self [*self]", 9, "within its own anchor"},
      {"[1, 2]", "*nowhere", 9, "anchor is not defined"},
      {clean_space, "# nothing\n", 0, "the file is empty"},
      {clean_space, ",", 1, "not valid YAML"},
      {clean_space, "# old Mac\rname: a\r", 0, "end in CR alone"},
      {clean_space, "__global__ void k() {}", 1, "this is not a space"},
      {"", "options: -DX=\xe9\n", 20, "save the file as UTF-8"},
  });
}

TEST(Mistakes, OverTheLimits) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 20; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  expect_refused({
      {"", "#" + std::string(1 << 20, ' '), 0, "limit of 1 MiB"},
      {"[1, 2]", std::string(5000, '[') + std::string(5000, ']'), 9, "limit of 32 levels"},
      {"", bomb, 27, "with aliases expanded"},
      {"[1, 2]", "{from: 1, to: 1e18}", 9, "limit of 1000000 values"},
      {"[1024, 1000000]", "{from: 1, to: 1e6}", 5, "limit of 1024 values"},
  });
}

TEST(Mistakes, InNames) {
  expect_refused({
      {"constraints:", "constriants:", 10, "did you mean 'constraints'?"},
      {"source: k.cu\n", "", 1, "the space lacks 'source'"},
      {"k.cu", "missing.cu", 2, "there is no file"},
      {"name: scale", "name: gpu", 1, "reserved"},
      {"name: scale", "name: my-kernel", 1, "is not a C++ identifier"},
      {"  waves:", "  class:", 9, "is a C++ keyword"},
      {"  waves:", "  min:", 9, "is reserved in expressions"},
      {"  waves:", "  n:", 9, "has the name of a size"},
      {"  waves:", "  BLOCK:", 9, "upper case"},
      {"name: y", "name: x", 18, "duplicate argument 'x'"},
      {"name: y", "name: n", 18, "has the name of a size"},
      {"* waves", "* wave", 11, "did you mean 'waves'?"},
      {"sm_count", "sms_count", 15, "did you mean 'device.sm_count'?"},
      {"waves * device", "device", 9, "'waves' is unused"},
      {"mode>", "mode>; int x", 3, "is not a C++ name"},
      {"mode>", "mode> // fast", 3, "is not a C++ name"},
      {"mode>", "mode, n>", 3, "'n' is a size"},
      {"tiled]", "'a;b']", 8, "neither a number nor a word"},
      {"tiled]", "Pair<int, int>]", 8, "in quotes if it has a comma"},
      {"", "defines: [blok]\n", 20, "did you mean 'block'?"},
      {"", "defines: {B: blocks}\n", 20, "did you mean 'block'?"},
      {"", "defines: [B=4]\n", 20, "write a map"},
      {"", "defines: {N: n}\n", 20, "'n' is a size"},
      {"", "instances: {a: {T: int}, b: {U: int}}\n", 20, "unknown key 'U' in the instance 'b'"},
  });
}

TEST(Mistakes, InValues) {
  expect_refused({
      {"[1, 2]", "[]", 9, "has no values"},
      {"[1, 2]", "[1, two]", 9, "mixes kinds"},
      {"[1, 2]", "[1, 2.5]", 9, "not a 64-bit integer"},
      {"[1, 2]", "{from: 4, to: 1}", 9, "is empty"},
      {"[1, 2]", "{from: 1, to: 4, step: 0}", 9, "never ends"},
      {"[1, 2]", "{from: 0, to: 4, times: 2}", 9, "does not grow"},
      {"1000000", "2^20", 5, "write 2**20"},
      {"1000000", "2**64", 5, "overflows"},
      {"block: 128", "block: 96", 12, "block=96 is outside the space; choose from 64, 128, 256"},
      {", waves: 1}", "}", 12, "the default lacks 'waves'"},
      {"<= 256", "<= 64", 12, "the default breaks the constraint 'block * waves <= 64' at n=1024"},
      {"<= 256", "<= 64\n  - waves > 1\n  - block > 0", 12, "the constraint 'waves > 1' removed the last"},
      {the_constraint, "block % (waves - 2) == 0\n  - waves != 2", 11,
       "division by zero with block=64 waves=2"},
      {the_constraint, "n ** (2 * waves) > 0", 11, "overflows 64 bits with waves=2 n=1000000"},
      {"", "requires: n % 1024 == 0\n", 20, "does not hold with n=1000000"},
      {"", "requires: n > block\n", 20, "'block' is a parameter"},
      {"block: block", "block: block\n  cache: mode", 15, "'plain' is not one of the possible words"},
      {"", "measure: {l2: hot}\n", 20, "choose from cold, warm"},
      {"", "measure: {timeout: soon}\n", 20, "not a duration"},
      {"", "dispatch: {tolerance: 2}\n", 20, "0.02 or 2%"},
  });
}

TEST(Mistakes, InArguments) {
  expect_refused({
      {"float32", "flaot32", 17, "did you mean 'float32'?"},
      {"float32", "float*", 17, "drop the '*'"},
      {"float32", "mode", 17, "move 'mode' to `instances`"},
      {", fill: uniform", "", 17, "lacks 'fill'"},
      {"fill: uniform", "fill: random", 17, "unknown fill 'random'"},
      {"fill: uniform", "fill: block", 17, "'block' is a parameter"},
      {"fill: uniform", "fill: {file: k.cu}", 17, "is not a .npy file"},
      {"count: n", "count: block, texture: linear", 17, "'block' is a parameter"},
      {"count: n, ", "", 17, "add `count` or `value`"},
      {"float32", "int", 17, "random integers need bounds"},
      {"role: output", "role: output, fill: 0", 18, "role: inout"},
      {"role: output", "role: scratch", 16, "no argument is a result"},
      {"role: output", "role: output, rtol: -1", 18, "0 or more"},
      {"role: output", "role: output, compare: unorderd", 18, "unordered"},
      {"role: output", "role: output, checked: i < block", 18, "'block' is a parameter"},
      {"fill: uniform", "fill: uniform, checked: i < 8", 17, "no output or inout"},
      {"", "verify: {checker: {kernel: c, arguments: [z]}}\n", 20, "unknown argument 'z'"},
      {"value: n", "value: n, role: input", 19, "is a scalar"},
      {"", "verify: {allow_nonfinite: yes}\n", 20, "write true or false"},
      {"", "verify: {sizes: {m: 1}}\n", 20, "unknown key 'm'"},
      {"", "verify: {reference: {kernel: r, arguments: [z]}}\n", 20, "unknown argument 'z'"},
      {"", "verify: {reference: {files: {x: x.npy}}}\n", 20, "results only"},
      {"", "  - {name: z, type: int, count: 1, role: input, fill: i}\ninstances: {a: {i: 1}}\n", 20,
       "is both"},
  });
}

}  // namespace
}  // namespace autotune::testing
