#include <boost/algorithm/string/replace.hpp>

#include "reader/apply_setting.hpp"
#include "samples.hpp"
#include "space/code.hpp"
#include "space/resolve.hpp"

namespace autotune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Reader, ReadsASpace) {
  const SpaceFolder folder;
  const Space space = folder.space();
  EXPECT_EQ(space.title(), "scale");
  EXPECT_EQ(space.source, folder / "k.cu");
  EXPECT_THAT(space.sizes, ElementsAre(Size{1024}, Size{1000000}));
  EXPECT_EQ(to_text(space.describe(*space.stated_default)), "block=128 mode=plain waves=1");
  EXPECT_TRUE(space.parameters[1].is_compiled);
  EXPECT_FALSE(space.parameters[2].is_compiled);
  EXPECT_EQ(instantiate(space, space.steps[0].kernel, {64, 1, 2}), "scale<float, 64, tiled>");
}

TEST(Reader, FilesThatMeanTheSameHaveOneDefinition) {
  std::string utf16 = "\xff\xfe";
  for (const char c : clean_space) utf16 += {c, '\0'};
  const std::vector<std::string> spellings{
      boost::replace_all_copy(clean_space, "\n", "\r\n"),
      boost::replace_all_copy(clean_space, "\n", "   # note\n\n"),
      "\xef\xbb\xbf" + clean_space,
      utf16,
      "---\n" + clean_space + "---\n",
      edited({{"1000000", "1e6"}, {"1024", "1 << 10"}, {"64", "'64'"}, {"128,", "0x80,"}}),
      edited({{"1000000", "1_000_000"}, {"block: 128", "block: \"2**7\""}}),
      edited({{"float32", "float"}, {"int64", "long  long"}}),
      edited({{"\n  - block * waves", " block *  waves"}}),
      edited({{"[1, 2]", "\n    - 1\n    - 2"}, {"grid: ", "grid: >\n    "}}),
      edited({{"block: block", "block: {x: block}"}}),
      edited({{"  n: [", "  - n: ["}}),
      edited({{"name: scale\n", ""}, {"", "defines: []\nverify:\nname: scale"}}),
      edited({{"type: float32, count: n", "<<: &array {count: n, type: float32, role: scratch}"},
              {"type: float32, count: n, role: output", "role: output, <<: [*array]"}})};
  const SpaceFolder folder;
  const std::string definition = folder.read(clean_space).definition;
  for (const std::string& text : spellings) EXPECT_EQ(folder.read(text).definition, definition) << text;
  EXPECT_NE(folder.read(edited({{"1000000", "1000001"}})).definition, definition);
}

TEST(Reader, ReadsADefinitionWithoutItsFiles) {
  const std::string definition = SpaceFolder().read(edited({{"", "dispatch: {tolerance: 5%}"}})).definition;
  const SpaceFile file = read_definition(definition, "gone/s.yaml");
  EXPECT_EQ(file.definition, definition);
  EXPECT_EQ(file.instances[0].source, "gone/k.cu");
  EXPECT_EQ(file.instances[0].dispatch_tolerance, 0.05);
}

TEST(Reader, ReadsEachFormOfValues) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"4", "4 "},
      {"[2, -1, 2]", "2 (-1) "},
      {"{from: 1, to: 3}", "1 2 3 "},
      {"{from: 64, to: 200, step: 64}", "64 128 192 "},
      {"{from: 2, to: 0, step: -2}", "2 0 "},
      {"[0, {from: 1, to: 8, times: 2}]", "0 1 2 4 8 "},
      {"{from: 2**62, to: 9223372036854775807, times: 2}", "4611686018427387904 "},
      {"[False, TRUE]", "false true "},
      {"[n, y, no, off, none, 'null', min]", "n y no off none null min "},
      {"[unsigned  int, ns::Mode::fast, 'Pair<int, -2>']", "unsigned int ns::Mode::fast Pair<int, -2> "}};
  const SpaceFolder folder;
  for (const auto& [text, expected] : cases) {
    const Space space = folder.space({{"[plain, tiled]", text}, {"default:", "#"}});
    std::string values;
    for (const int64_t value : space.parameters[1].values) values += cpp_value(space, 1, value) + " ";
    EXPECT_EQ(values, expected);
  }
}

TEST(Reader, SizesAreAGridOrAList) {
  const SpaceFolder folder;
  EXPECT_THAT(folder.space({{"[1024, 1000000]", "[1, 2]\n  m: [0, 4]"}}).sizes,
              ElementsAre(Size{1, 0}, Size{1, 4}, Size{2, 0}, Size{2, 4}));
  const Space listed = folder.space({{"n: [1024, 1000000]", "[{n: 1, m: 2}, {m: 3, n: 4}, {n: 1, m: 2}]"},
                                     {"", "verify: {sizes: {m: 7, n: [5, 6]}}"}});
  EXPECT_THAT(listed.sizes, ElementsAre(Size{1, 2}, Size{4, 3}));
  EXPECT_THAT(listed.verify_sizes, ElementsAre(Size{5, 7}, Size{6, 7}));
}

TEST(Reader, InstancesStandInKernelsTypesAndExpressions) {
  const SpaceFile file =
      SpaceFolder().read(edited({{"<float,", "<T, lanes, ns::T,"},
                                 {"type: float32", "type: T"},
                                 {"fill: uniform", "fill: 1 / 2"},
                                 {"[1, 2]", "[1, lanes * 2]"},
                                 {"",
                                  "instances: {i32: {T: int, lanes: 1}, f16: {lanes: 2, T: __half}}\n"
                                  "verify: {reference: {kernel: 'check<T>'}}"}}));
  const Space& half = file.instances.at(1);
  EXPECT_EQ(half.title(), "scale::f16");
  EXPECT_EQ(instantiate(half, half.steps[0].kernel, {64, 0, 1}), "scale<__half, 2, ns::T, 64, plain>");
  EXPECT_EQ(instantiate(half, half.reference->steps[0].kernel, {64, 0, 1}), "check<__half>");
  EXPECT_EQ(half.arguments[0].type, ElementType::float16);
  EXPECT_EQ(half.arguments[0].fill.value.evaluate_real({}), 0.5);
  EXPECT_THAT(half.parameters[2].values, ElementsAre(1, 4));
  EXPECT_EQ(file.instances[0].arguments[0].type, ElementType::int32);
}

TEST(Reader, PathsAreRelativeToTheFile) {
  const SpaceFolder folder;
  folder.write("mes cl\u00e9s/k.cu", "");
  const fs::path keys = folder / "mes cl\u00e9s";
  const Space space =
      folder.space({{"k.cu", "mes cl\u00e9s/k.cu"},
                    {"", "options: [-I, mes cl\u00e9s, --use_fast_math, -I., --include-path=..]"}});
  EXPECT_EQ(space.source, keys / "k.cu");
  EXPECT_THAT(space.include_dirs, ElementsAre(keys, folder / ".", folder / ".."));
  EXPECT_EQ(space.options, parse_options({"--use_fast_math"}));
}

TEST(Reader, TolerancesGoFromTheTypeToTheSpaceToTheArgument) {
  const SpaceFolder folder;
  EXPECT_EQ(folder.space().arguments[1].tolerance.rtol, 1e-4);
  const Space space = folder.space({{"",
                                     "  - {name: hits, type: size_t, count: 1, role: output}\n"
                                     "  - {name: z, type: double, count: 1, role: output, rtol: 0}\n"
                                     "verify: {rtol: 1e-5, atol: 0.5, allow_nonfinite: true}"}});
  EXPECT_EQ(space.arguments[1].tolerance.rtol, 1e-5);
  EXPECT_TRUE(space.arguments[1].tolerance.allow_nonfinite);
  EXPECT_EQ(space.arguments[3].tolerance.rtol, 0);
  EXPECT_EQ(space.arguments[3].tolerance.atol, std::nullopt);
  EXPECT_EQ(space.arguments[4].tolerance.rtol, 0);
  EXPECT_EQ(space.arguments[4].tolerance.atol, 0.5);
}

TEST(Reader, ReadsMeasureAndDispatch) {
  const Space space = SpaceFolder().space({{"",
                                            "measure: {l2: warm, bytes: 8 * n, timeout: 500ms, "
                                            "compile_timeout: 2m}\ndispatch: {max_instantiations: 3}"}});
  EXPECT_FALSE(space.measure.cold_l2);
  EXPECT_EQ(space.measure.bytes->evaluate(space.bind({}, {10}, {})), 80);
  EXPECT_EQ(space.measure.timeout_seconds, 0.5);
  EXPECT_EQ(space.measure.compile_timeout_seconds, 120);
  EXPECT_EQ(space.max_instantiations, 3);
}

TEST(Reader, ReadsFoldersAndNamesSpacesAfterTheirFiles) {
  const SpaceFolder folder;
  const std::string nameless = edited({{"name: scale\n", ""}});
  const fs::path b = folder.write("b.yml", nameless);
  folder.write("a.yaml", nameless);
  const std::vector<SpaceFile> files = read_spaces({folder.path(), b});
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(read_definition(files[0].definition, "other.yaml").name, "a");
  EXPECT_EQ(files[1].name, "b");
  folder.write("b.yaml", nameless);
  EXPECT_THAT(refusal_of([&] { read_spaces({folder.path()}); }), HasSubstr("the name 'b' is taken"));
  EXPECT_THAT(refusal_of([&] { read_space(folder.write("my-k.yaml", nameless)); }),
              HasSubstr("add a `name:`"));
}

TEST(Reader, SettingsGoByName) {
  const Space space = SpaceFolder().space();
  Config config = *space.stated_default;
  Size size{1};
  for (const char* setting : {"mode=tiled", "block = 2**8", "n=1e3"})
    apply_setting(space, setting, config, size);
  EXPECT_THAT(config, ElementsAre(256, 1, 1));
  EXPECT_EQ(space.find_size(space.describe_size(size)), Size{1000});
  EXPECT_THAT(refusal_of([&] { apply_setting(space, "blok=1", config, size); }), HasSubstr("mean 'block'?"));
  EXPECT_THAT(refusal_of([&] { apply_setting(space, "block=1", config, size); }), HasSubstr("outside"));

  Settings settings = space.describe(config);
  std::swap(settings.entries[0], settings.entries[2]);
  EXPECT_EQ(space.find_config(settings), config);
  settings.entries[0].second = int64_t{3};
  EXPECT_EQ(space.find_config(settings), std::nullopt);
}

}  // namespace
}  // namespace autotune::testing
