#include "space/resolve.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/text.hpp"
#include "samples.hpp"
#include "space/code.hpp"
#include "support/shell.hpp"

namespace autotune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Device hopper = typical_device(90);

Workload workload_of(const Space& space, int64_t n) {
  return resolve_workload(space, *space.stated_default, {n}, hopper);
}

Edits with_input(std::string_view type, std::string_view fill) {
  return {{"float32", std::string(type)}, {"uniform", std::string(fill)}};
}

TEST(Resolve, GivesALaunch) {
  const Space space =
      SpaceFolder().space({{"block: block", "block: [block, 2]\n  shared_bytes: 4 * block\n  carveout: 50"},
                           {"", "  - {name: work, type: int, count: block, role: scratch}"}});
  const Launch launch = resolve_launch(space, {64, 0, 1}, {258}, hopper);
  const KernelCall& call = launch.calls.at(0);
  EXPECT_EQ(call.geometry, (Geometry{{5, 1, 1}, {64, 2, 1}, 256, CacheConfig::none, 50}));
  EXPECT_THAT(launch.allocations, ElementsAre(Allocation{258}, Allocation{258}, Allocation{64}));
  EXPECT_THAT(call.arguments[2].bytes, ElementsAre(2, 1, 0, 0, 0, 0, 0, 0));
  EXPECT_EQ(call.arguments[3].pointers.at(0).buffer, 2);
  EXPECT_THAT(refusal_of([&] { resolve_launch(space, {64, 0, 1}, {-1}, hopper); }), HasSubstr("negative"));
}

TEST(Resolve, CacheIsAWordAParameterOrAChoice) {
  const Space space =
      SpaceFolder().space({{"[plain, tiled]", "[equal, l1]"},
                           {"plain", "l1"},
                           {"block: block", "block: block\n  cache: 'waves > 1 ? shared : mode'"}});
  const auto cache = [&](const Config& config) {
    return resolve_geometry(space.steps[0].launch, space.bind(config, {1}, hopper)).cache;
  };
  EXPECT_EQ(cache({64, 0, 1}), CacheConfig::equal);
  EXPECT_EQ(cache({64, 1, 1}), CacheConfig::l1);
  EXPECT_EQ(cache({64, 1, 2}), CacheConfig::shared);
}

TEST(Resolve, SpellsDefines) {
  const Space space = SpaceFolder().space({{"",
                                            "defines: [mode, {LESS: -waves, T: unsigned int, V: 'Vec<int, "
                                            "block>', W: device.warp_size, A: 0.5f}]"}});
  EXPECT_THAT(define_lines(space, {64, 1, 2}, hopper),
              ::testing::EndsWith(
                  "#define mode tiled\n#define LESS (-2)\n#define T unsigned int\n#define V Vec<int, 64>\n"
                  "#define W 32\n#define A 0.5f\n"));
  EXPECT_TRUE(space.parameters[2].is_compiled);
}

TEST(Resolve, NamesTheExceededLimit) {
  EXPECT_EQ(exceeded_limit({.grid = {0, 1, 1}, .block = {1024, 1, 1}}, hopper), std::nullopt);
  const std::vector<std::pair<Geometry, std::string>> cases{
      {{.block = {64, 32, 1}}, "threads in a block is 2048, over the limit of 1024"},
      {{.block = {0, 1, 1}}, "block.x is 0"},
      {{.block = {1, 1, 65}}, "block.z is 65"},
      {{.grid = {1, 65536, 1}}, "grid.y is 65536"},
      {{.shared_bytes = 1 << 20}, "shared_bytes"}};
  for (const auto& [geometry, cause] : cases)
    EXPECT_THAT(exceeded_limit(geometry, hopper).value_or(""), HasSubstr(cause));
}

TEST(Resolve, EncodesConstantsOrRefusesThem) {
  const std::vector<std::array<std::string, 3>> cases{
      {"half", "1", "3c00"},
      {"half", "65519", "7bff"},
      {"half", "65520", "does not fit float16"},
      {"half", "2**-24", "0001"},
      {"half", "2049", "6800"},
      {"half", "2051", "6802"},
      {"half", "-inf", "fc00"},
      {"bfloat16", "-1 / 3", "beab"},
      {"float", "0.1", "3dcccccd"},
      {"float", "0", "00000000"},
      {"float", "1e39", "does not fit"},
      {"double", "n / 8", "3fe0000000000000"},
      {"int8_t", "-128", "80"},
      {"int8", "32 * n", "does not fit int8: it is 128 with n=4"},
      {"unsigned", "-1", "does not fit"},
      {"uint32", "0xffffffff", "ffffffff"},
      {"bool", "true", "01"},
      {"bool", "2", "does not fit"},
      {"int8", "64 * i", "it is 192 with i=3"},
      {"int", "{uniform: [9, 1]}", "below the lower bound"}};
  const SpaceFolder folder;
  for (const auto& row : cases) {
    std::string hex;
    const std::string refusal = refusal_of([&] {
      const Workload workload = workload_of(folder.space(with_input(row[0], row[1])), 4);
      hex = fmt::format("{:02x}", fmt::join(std::views::reverse(workload.buffers[0].fill.element), ""));
    });
    EXPECT_THAT(hex.empty() ? refusal : hex, HasSubstr(row[2])) << row[0] << " " << row[1];
  }
}

TEST(Resolve, TheReferenceIsTheDefaultOrAKernel) {
  const SpaceFolder folder;
  EXPECT_EQ(workload_of(folder.space(), 9).reference->calls[0].geometry.block[0], 128);
  const Space space = folder.space(
      {{"", "verify: {reference: {kernel: r, arguments: [y, x], launch: {block: 1, grid: n}}}"}});
  const KernelCall call = workload_of(space, 9).reference->calls.at(0);
  EXPECT_EQ(call.geometry.grid[0], 9);
  ASSERT_EQ(call.arguments.size(), 2);
  EXPECT_EQ(call.arguments[0].pointers.at(0).buffer, 1);
  EXPECT_EQ(call.arguments[1].pointers.at(0).buffer, 0);
}

std::string npy_file(const Edits& edits, size_t data_bytes = 24, char version = 1) {
  const std::string header = edited(edits, "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }\n");
  return std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + std::string(data_bytes, '\0');
}

TEST(Resolve, ReadsNpyFiles) {
  const SpaceFolder folder;
  const std::string input = npy_file({{"<f4", "|V2"}}, 12, 3);
  folder.write("x.npy", input);
  const auto workload = [&](const std::string& expected) {
    folder.write("y.npy", expected);
    Edits edits = with_input("bfloat16", "{file: x.npy}");
    edits.emplace_back("", "verify: {reference: {files: {y: y.npy}}}");
    return workload_of(folder.space(edits), 6);
  };
  const Workload read = workload(npy_file({}));
  EXPECT_EQ(read.buffers[0].fill.file.offset, input.size() - 12);
  EXPECT_EQ(read.buffers[1].expected->count, 6);
  EXPECT_FALSE(read.reference);

  const std::vector<std::pair<std::string, std::string>> cases{
      {npy_file({{"False", "True"}}), "Fortran order"},
      {npy_file({{"<", ">"}}), "big-endian"},
      {npy_file({{"f4", "f8"}}, 48), "holds 'f8', but the argument is float32"},
      {npy_file({}, 23), "truncated, with 5 of 6"},
      {npy_file({{"(2, 3)", "()"}}), "has 1 element, but"},
      {npy_file({{"2, 3", "9999999999, 9999999999"}}), "not a .npy file"},
      {npy_file({}).substr(0, 30), "not a .npy file"}};
  for (const auto& bad : cases) EXPECT_THAT(refusal_of([&] { workload(bad.first); }), HasSubstr(bad.second));
}

TEST(Resolve, FillSourceComputesTheExpressionOrTraps) {
  const std::vector<std::array<std::string, 3>> cases{
      {"int", "'i < 2 ? -n : ceil_div(n, i)'", "-5 -5 3 2 2 "},
      {"float", "'i == 0 ? -inf : i / 4 + (i & 1) * 0.5'", "-inf 0.75 0.5 1.25 1 "},
      {"short", "n / (i - 2)", "trap"},
      {"float", "n / (i - 2)", "trap"}};
  const SpaceFolder folder;
  std::string program = R"(#include <math.h>
#include <stdio.h>
#define __global__
#define __trap() throw 0
struct { unsigned x; } gridDim{1}, blockDim{1}, blockIdx{0}, threadIdx{0};
)";
  std::string calls;
  std::string expected;
  for (size_t i = 0; i < cases.size(); ++i) {
    const auto& [type, fill, printed] = cases[i];
    const Space space = folder.space(with_input(type, fill));
    program += fmt::format(
        "namespace case{} {{\n{}}}\n", i,
        edited({{"autotune_fill", fmt::format("fill{}", i)}}, fill_source(space, space.arguments[0])));
    calls +=
        fmt::format(R"(try {{ {0} x[5]; case{1}::fill{1}(x, 5, {2}); for (double e : x) printf("%g ", e); }})"
                    R"( catch (int) {{ printf("trap"); }} puts("");)",
                    type, i, fmt::join(workload_of(space, 5).buffers[0].fill.values, ", "));
    expected += printed + "\n";
  }
  folder.write("fill.cpp", program + "int main() {" + calls + "}");
  const Ran ran = shell(fmt::format("cd {} && {} -std=c++17 -Wall -Werror fill.cpp && ./a.out",
                                    shell_quote(folder.path().string()), shell_quote(HOST_COMPILER)));
  EXPECT_EQ(ran.out, expected) << ran.err;
}

TEST(Resolve, TakesARealNumberHoweverItIsSpelled) {
  const SpaceFolder folder;
  const Space space = folder.space({{"", "  - {name: e, type: float32, value: eps * 4}\nlet: {eps: 25e-2}\n"},
                                    {"", "defines: {A: 1E-3, B: 1e30, C: 1.0, D: 1e3, E: 0xE}\n"}});
  EXPECT_THAT(resolve_launch(space, *space.stated_default, {258}, hopper).calls.at(0).arguments.at(3).bytes,
              ElementsAre(0, 0, 0x80, 0x3f));
  EXPECT_THAT(
      define_lines(space, *space.stated_default, hopper),
      ::testing::EndsWith("#define A 1E-3\n#define B 1e30\n#define C 1.0\n#define D 1000\n#define E 14\n"));
  EXPECT_THAT(refusal_of([&] { folder.space({{"", "let: {eps: 1e-3}\nrequires: [n > eps]\n"}}); }),
              HasSubstr("not a 64-bit integer"));
}

}  // namespace
}  // namespace autotune::testing
