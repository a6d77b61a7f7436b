#include "samples.hpp"
#include "space/resolve.hpp"

namespace autotune::testing {
namespace {

using ::testing::HasSubstr;

Launch launch_of(const Edits& edits) {
  return resolve_launch(SpaceFolder().space(edits), {128, 0, 2}, {1000}, typical_device(90));
}

TEST(Workloads, LetNamesExpressionsAndSizeofKnowsTypes) {
  const Launch launch =
      launch_of({{"", "let: {both: block + waves, twice: 2 * both}\n"},
                 {"block: block\n", "block: twice\n  shared_bytes: both * sizeof(long long)\n"}});
  EXPECT_EQ(launch.calls[0].geometry.block[0], 260);
  EXPECT_EQ(launch.calls[0].geometry.shared_bytes, 130 * 8);
}

TEST(Workloads, AWordParameterWithOneValueIsUsed) {
  const Space space = SpaceFolder().space({{"waves: [1, 2]", "waves: [1, 2]\n  kept: [l1]"},
                                           {"block: block\n", "block: block\n  cache: kept\n"}});
  EXPECT_EQ(space.parameters.size(), 4);
}

TEST(Workloads, StructsAreLaidOutAsInC) {
  const Launch launch = launch_of({{"", R"(  - name: s
    fields:
      - {name: a, type: int8, value: 1}
      - {name: p, type: float, count: 2, role: scratch}
      - {name: b, type: short, value: [2, 3]}
      - {name: v, type: int4, value: 4}
      - {name: c, type: int8, value: 5}
)"}});
  const KernelArgument& whole = launch.calls[0].arguments.at(3);
  ASSERT_EQ(whole.bytes.size(), 64);
  EXPECT_EQ(whole.pointers.at(0).offset, 8);
  for (const auto& [offset, value] : {std::pair{0, 1}, {16, 2}, {18, 3}, {32, 4}, {44, 4}, {48, 5}})
    EXPECT_EQ(whole.bytes[offset], value) << offset;
}

TEST(Workloads, MistakesNameTheirCause) {
  const std::vector<std::pair<Edits, std::string>> cases{
      {{{"", "let: {n: 1}\n"}}, "has the name of a size"},
      {{{"", "let: {a: b, b: 1}\n"}}, "unknown name 'b'"},
      {{{"", "let: {a: block}\nrequires: [a > 0]\n"}}, "is a parameter"},
      {{{"block: block\n", "block: sizeof(mode)\n"}}, "sizeof takes an element type"},
      {{{"block: block\n", "block: occupancy\n"}}, "only `grid` can read it"},
      {{{"", "loop: {until: y, limit: 5}\n"}}, "cannot be a loop's flag"},
      {{{"", "steps: [{kernel: k, launch: {block: 1, grid: 1}}]\n"}}, "each step has its own kernel"},
      {{{"role: output", "role: output, texture: linear"}}, "only an input"},
      {{{"", "  - {name: z, type: int, count: n, role: input, fill: {like: x}}\n"}},
       "not an input or inout of this type"},
      {{{"", "  - {name: z, type: float4, value: [1, 2]}\n"}}, "has 4 lanes"},
      {{{"", "  - {name: z, type: float, value: }\n"}}, "`nullptr` for a null pointer"},
      {{{"", "  - {name: z, type: int, value: block}\nsetup: [{kernel: s}]\n"}},
       "'z' depends on a parameter"},
  };
  for (const auto& [edits, message] : cases)
    EXPECT_THAT(refusal_of([&, &changes = edits] { SpaceFolder().space(changes); }), HasSubstr(message));
}

}  // namespace
}  // namespace autotune::testing
