// Ranges of sizes and files of shapes, and the shapes that are picked from them.
#include "space/shapes.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "reader/reader.hpp"
#include "space/valid_set.hpp"
#include "support/scratch.hpp"

namespace autotune::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Shapes : public ::testing::Test {
 protected:
  SpaceFile read(const std::string& sizes, const std::string& more = "") const {
    folder_.write("k.cuh", "");
    return read_space(folder_.write("space.yaml", fmt::format(R"(source: k.cuh
kernel: k<block>
sizes: {}
parameters: {{block: [64, 32]}}
launch: {{block: block, grid: 1}}
arguments: [{{name: y, type: float32, count: m * n, role: output}}]
{}
)",
                                                              sizes, more)));
  }
  Space space(const std::string& sizes, const std::string& more = "") const {
    return read(sizes, more).instances.front();
  }
  SpaceFile read_csv(const std::string& text, const std::string& keys = "") const {
    folder_.write("shapes.csv", text);
    return read("{file: shapes.csv" + keys + "}");
  }

  static size_t count_of(const Space& space, const std::function<bool(const Size&)>& test) {
    return std::ranges::count_if(space.shapes, test, &Shape::size);
  }

  Scratch folder_;
  const std::string ranges_ = "{m: {between: [16, 8192]}, n: {between: [2, 2**20]}}";
};

TEST_F(Shapes, ARangeGivesDistinctShapesOfEveryKindWithinIt) {
  const Space picked = space(ranges_, "measure: {where: m * n <= 2**26}");
  ASSERT_EQ(picked.sizes.size(), 8);
  ASSERT_EQ(picked.shapes.size(), 512);
  std::set<Size> distinct;
  double weight = 0;
  for (size_t i = 0; const auto& [size, share, use] : picked.shapes) {
    EXPECT_TRUE(size[0] >= 16 && size[0] <= 8192 && size[1] >= 2 && size[0] * size[1] <= 1 << 26);
    EXPECT_EQ(picked.index_of(size), i);
    EXPECT_EQ(picked.is_tuned(size), i++ < 8);
    distinct.insert(size);
    weight += share;
  }
  EXPECT_EQ(distinct.size(), 512);
  EXPECT_NEAR(weight, 1, 1e-9);
  EXPECT_GT(count_of(picked, [](const Size& size) { return size[0] % 8 == 0 && size[1] % 8 == 0; }), 50);
  EXPECT_GT(count_of(picked, [](const Size& size) { return size[0] % 2 == 1 && size[1] % 2 == 1; }), 25);
  EXPECT_GT(count_of(picked, [](const Size& size) { return size[0] * size[1] > 1 << 25; }), 5);
  EXPECT_GE(std::ranges::count_if(picked.sizes, [](const Size& size) { return size[0] * size[1] % 2 == 1; }),
            3);
  EXPECT_EQ(space(ranges_, "measure: {where: m * n <= 2**26}").sizes, picked.sizes);
}

TEST_F(Shapes, TheyMeetWhatTheKernelRequires) {
  for (const std::string rule : {"m % 256 == 0", "m == n", "is_pow2(m) and is_pow2(n)", "n % 1000 == 0",
                                 "n % 10000 == 0 and m < 77", "m % device.warp_size == 0"}) {
    const Space picked = space(ranges_, "requires: ['" + rule + "']");
    EXPECT_GT(picked.shapes.size(), 50) << rule;
    EXPECT_EQ(count_of(picked,
                       [&](const Size& size) { return !size_is_allowed(picked, size, typical_device(90)); }),
              0)
        << rule;
  }
}

TEST_F(Shapes, TheDefaultIsValidAtAllOfThem) {
  const std::string constraint = "constraints: [block == 32 or m * n < 2**33]\n";
  EXPECT_THAT(default_config(space(ranges_, constraint), typical_device(90)), ElementsAre(32));
  EXPECT_THAT(
      [&] { default_config(space(ranges_, constraint + "default: {block: 64}"), typical_device(90)); },
      ThrowsMessage<InputError>(HasSubstr("the default breaks the constraint")));
}

TEST_F(Shapes, ListedSizesBesideARangeAreTunedAndAShortRangeIsAList) {
  EXPECT_TRUE(space("[{m: 5, n: 77}, " + ranges_ + "]").is_tuned({5, 77}));
  const Space few = space("{m: {between: [1, 3]}, n: [64]}");
  EXPECT_THAT(few.sizes, ElementsAre(Size{1, 64}, Size{2, 64}, Size{3, 64}));
  EXPECT_FALSE(few.has_shapes());
}

TEST_F(Shapes, MistakesInARangeAreNamed) {
  const auto refusal = [&](const std::string& range, const std::string& more, const std::string& cause) {
    EXPECT_THAT([&] { read("{n: 4, m: {between: " + range + "}}", more); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("space.yaml:"), HasSubstr(cause))));
  };
  refusal("[64, 16]", "", "swap the ends");
  refusal("[16]", "", "the lowest and the highest");
  refusal("[-4, 16]", "", "below 0");
  refusal("[1, 99], step: 2", "", "unknown key 'step'");
  refusal("[1, 99]", "requires: [m > 100]", "no random size");
  refusal("[1, 99]", "measure: {where: block > 32}", "block");
}

TEST_F(Shapes, AFileReadsAlikeInEveryFormThatPeopleSave) {
  const std::string definition = read_csv("m,n,weight\n16,4096,3\n1,8,1\n").definition;
  for (const char* text : {
           "\xEF\xBB\xBFm,n,weight\r\n16,4096,3\r\n1,8,1\r\n,,\r\n",
           "m;n;Weight\r1;8;1\r16;4096;3",
           "\nm\tn\tweight\n16\t4096\t3\n\n1\t8\t1\n",
           "\"m\", \"n\", \"weight\"\n \"16\" , 4096 , 300%\n1,8,1,\n9,9,0\n",
           ",m,n,weight\n0,16.0,4096.0,3.0\n1,1.0,8.0,1.0\n",
           "# m,n,weight\n1.6e+01,4.096000e+03,3\n# a remark\n1,8,1\n",
           "# from the 5\" rack, today\nm;n;weight\n1;8;1\n16;4096;3\n",
           "sep=;\n  \nm;n;weight\n1;8;1\n\xEF\xBB\xBFm;n;weight\n16;4096;3\n",
           "# m n weight\n1.0e+00  8.0e+00 1\n16 4096 3\n",
           "m,n\n16,4096\n1,8\nm,n\n16,4096\n16,4096\n",
       })
    EXPECT_EQ(read_csv(text).definition, definition) << text;
  EXPECT_EQ(read_csv("note,n,m,weight\n\"a, \"\"b\"\"\nc\",4096,16,3\nC:\\x,8,1,1\n", ", columns: [m, n]")
                .definition,
            definition);
  EXPECT_NE(read_csv("m,n,weight\n16,4096,2\n1,8,1\n").definition, definition);
}

TEST_F(Shapes, MistakesInAFileAreNamedWithTheirLine) {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "shapes.csv: has no shapes"},
      {"m,n\n", "shapes.csv: has no shapes"},
      {"\xFF\xFEm\0,\0n\0"s, "UTF-16"},
      {"16,32\n1,2\n", "shapes.csv:1: the first line must name the sizes"},
      {"m,n,m\n1,2,3\n", "shapes.csv:1: two columns"},
      {"m,n,batch size\n1,2,3\n", "shapes.csv:1: "},
      {"m,n\n1,2\n1,024,2\n", "shapes.csv:3: this line has 3 cells"},
      {"m,n\r\n\r\n\"1,024\",2\r\n", "shapes.csv:3: '1,024' in the column 'm'"},
      {"m;n\n1.000;2\n", "shapes.csv:2: '1.000'"},
      {"m,n\n1,2\n3,4\" disk\n5,6\" disk\n", "shapes.csv:3: a quote stands within a cell"},
      {"m,n,count\n1,2,30\n", "shapes.csv:1: no launch or argument reads the column 'count'"},
      {"m;n;weight\n1;2;120.000\n", "shapes.csv:2: the weight '120.000'"},
      {"m,n\n4\n", "shapes.csv:2: '' in the column 'n'"},
      {"m,n,model\n1,2,llama\n", "name those that are in `columns`"},
      {"m;n;weight\n1;2;0,5\n", "shapes.csv:2: the weight '0,5'"},
      {"m,n,weight\n1,2,nan\n", "shapes.csv:2: the weight 'nan'"},
      {"m,n\n1,2\n\"3,4\n5,6\n", "shapes.csv:3: a quote opens"},
  };
  for (const auto& mistake : cases)
    EXPECT_THAT([&] { read_csv(mistake.first); }, ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  EXPECT_THAT([&] { read_csv("m,nn\n1,2\n", ", columns: [m, n]"); },
              ThrowsMessage<InputError>(HasSubstr("there is no column 'n'")));
  folder_.write("shapes.csv", "m,n\n4,4\n5,4\n");
  EXPECT_THAT([&] { read("{file: shapes.csv}", "requires: [m % 4 == 0]"); },
              ThrowsMessage<InputError>(HasSubstr("shapes.csv:3: m=5 n=4 breaks the requirement")));
  EXPECT_THAT(space("{file: shapes.csv}", "requires: [m % 4 == 0]\nmeasure: {where: m != 5}").sizes,
              ElementsAre(Size{4, 4}));
}

TEST_F(Shapes, ALongFileKeepsItsHeavyShapesItsCornersAndItsWeight) {
  std::string text = "m,n,weight\n777,33,1e6\n1000000,1000,1\n";
  for (int i = 0; i < 99'998; ++i) text += fmt::format("{},{},1\n", 1 + i % 500, 100 + i / 500);
  const Space picked = read_csv(text).instances.front();
  EXPECT_TRUE(picked.is_tuned({777, 33}));
  EXPECT_LT(picked.index_of({1'000'000, 1000}), 256);
  double weight = 0;
  for (const Shape& shape : picked.shapes) weight += shape.weight;
  EXPECT_EQ(weight, 1'099'999);
  EXPECT_THAT([&] { read_csv(text + "3,3,1\n"); },
              ThrowsMessage<InputError>(HasSubstr("100000 distinct shapes")));
}

}  // namespace
}  // namespace autotune::testing
