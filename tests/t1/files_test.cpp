#include <gmock/gmock.h>

#include "reader/reader.hpp"
#include "space/resolve.hpp"
#include "space/valid_set.hpp"
#include "support/project.hpp"
#include "t1/samples.hpp"

namespace autotune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class T1 : public ::testing::Test {
 protected:
  T1() { write_t1_samples(project_); }

  /// Writes t1.json, with the values at some JSON pointers changed.
  fs::path changed(nlohmann::json t1, const std::map<std::string, nlohmann::json>& changes) const {
    for (const auto& [pointer, value] : changes) t1[nlohmann::json::json_pointer(pointer)] = value;
    return project_.write("t1.json", t1.dump());
  }

  Geometry default_geometry(const fs::path& path) const {
    const Space space = read_space(path).instances.front();
    return resolve_launch(space, default_config(space, device_), space.sizes.front(), device_)
        .calls[0]
        .geometry;
  }

  Project project_;
  Device device_ = typical_device(90);
};

TEST_F(T1, BothDialectsCountAndCompile) {
  EXPECT_EQ(project_.json("check blend.json --compile all")["failed"], 0);
  EXPECT_EQ(project_.json("check blend.json --compile none")["valid"], 13);
  EXPECT_EQ(project_.json("check add.json")["valid"], 6);
}

TEST_F(T1, OnlyTheNeedlessOptionsOfAnItemAreLeftOut) {
  const fs::path path = changed(
      nlohmann::json::parse(project_.read("add.json")),
      {{"/KernelSpecification/CompilerOptions", {"-O3 --use_fast_math", "-Xptxas", "-O2", "--std c++14"}}});
  std::vector<std::string> options;
  const SpaceFile file = read_space(path);
  for (const CompilerOption& option : file.instances.front().options) options.push_back(option.text());
  EXPECT_THAT(options, ElementsAre("--use_fast_math", "-Xptxas=-O2"));
}

TEST_F(T1, AnImportIsTheSameSpace) {
  for (const std::string name : {"blend", "add"}) {
    const std::string yaml = project_.autotune("import " + name + ".json").out;
    EXPECT_EQ(read_space(project_.write("imported.yaml", yaml)).definition,
              read_space(project_ / (name + ".json")).definition);
    EXPECT_THAT(yaml, HasSubstr(name == "add" ? "--strategy exhaustive" : "--max-variants 50"));
  }
}

TEST_F(T1, EachDialectHasItsOwnGrid) {
  EXPECT_THAT(default_geometry(project_ / "blend.json").grid, ElementsAre(782, 1, 1));
  EXPECT_THAT(
      default_geometry(changed(kernel_tuner_sample(), {{"/KernelSpecification/GridDivX", nullptr}})).grid,
      ElementsAre(1563, 1, 1));
  EXPECT_THAT(default_geometry(project_ / "add.json").grid, ElementsAre(128, 1, 1));
  EXPECT_THAT(default_geometry(changed(ktt_sample(), {{"/KernelSpecification/GlobalSizeType", "CUDA"}})).grid,
              ElementsAre(4096, 1, 1));
}

TEST_F(T1, OnlyItsOwnProblemIsAllowed) {
  const Space space = read_space(project_ / "blend.json").instances.front();
  EXPECT_TRUE(size_is_allowed(space, {100003}, device_));
  EXPECT_FALSE(size_is_allowed(space, {100002}, device_));
}

TEST_F(T1, ArgumentsKeepTheirDialectsMeaning) {
  const auto buffers = [&](const std::string& name) {
    const Space space = read_space(project_ / name).instances.front();
    return resolve_workload(space, default_config(space, device_), space.sizes.front(), device_).buffers;
  };
  const std::vector<Buffer> blend = buffers("blend.json");
  EXPECT_EQ(blend[0].role, Role::inout);
  EXPECT_EQ(blend[1].count, 100007);
  EXPECT_EQ(blend[1].fill.kind, Fill::Kind::normal);
  const std::vector<Buffer> add = buffers("add.json");
  EXPECT_EQ(add[0].name, "first_term");
  EXPECT_EQ(add[1].count, 4096);
  EXPECT_EQ(add[1].fill.high, 40);
  EXPECT_EQ(add[2].role, Role::output);
  EXPECT_EQ(add[2].tolerance.atol, 0.001);
}

TEST_F(T1, ConstantMemoryIsAnArgumentAndASymbol) {
  const fs::path path =
      changed(kernel_tuner_sample(), {{"/KernelSpecification/Arguments/1/MemType", "Constant"}});
  const std::vector<Argument> arguments = read_space(path, ReadFor::counting).instances.front().arguments;
  ASSERT_EQ(arguments.size(), 4);
  EXPECT_EQ(arguments[1].fill.kind, Fill::Kind::generated);
  EXPECT_EQ(arguments[1].fill.value.text(), arguments[2].fill.value.text());
  EXPECT_THAT(import_t1(path), HasSubstr("symbol: x}"));
}

TEST_F(T1, DefaultsThatBreakAConditionGiveWay) {
  const fs::path path =
      changed(kernel_tuner_sample(), {{"/ConfigurationSpace/TuningParameters/0/Default", 128},
                                      {"/ConfigurationSpace/TuningParameters/1/Default", 4}});
  EXPECT_THAT(default_geometry(path).block, ElementsAre(32, 1, 1));
}

TEST_F(T1, OddNamesAndValuesReachTheKernel) {
  const auto parameter = [](const char* name, const char* values) {
    return nlohmann::json{{"Name", name}, {"Values", values}};
  };
  changed(ktt_sample(), {{"/ConfigurationSpace/TuningParameters/3", parameter("threads", "[7]")},
                         {"/ConfigurationSpace/TuningParameters/4", parameter("no name\n", "[1]")},
                         {"/ConfigurationSpace/TuningParameters/5", parameter("SCALE", "[0.25, 1.0, 4.0]")},
                         {"/ConfigurationSpace/Conditions/1/Expression", "SCALE * THREADS == 32"}});
  project_.write("add.cu", project_.read("add.cu") + "static_assert(threads == 7 && SCALE * THREADS == 32);");
  const nlohmann::json checked = project_.json("check t1.json --compile all");
  EXPECT_EQ(checked["valid"], 4);
  EXPECT_EQ(checked["failed"], 0);
}

TEST_F(T1, WhatCannotBeTunedStillCounts) {
  for (const auto& [field, value] :
       std::map<std::string, std::string>{{"Language", "OpenCL"},
                                          {"KernelFile", "absent.cu"},
                                          {"LocalSize/X", "unknown"},
                                          {"Arguments/0/Type", "custom"},
                                          {"Arguments/0/FillType", "Script"},
                                          {"Arguments/0/Size", "THREADS"},
                                          {"ReferenceArguments/0/FillType", "Random"},
                                          {"KernelName", "a; b"}}) {
    changed(ktt_sample(), {{"/KernelSpecification/" + field, value}});
    project_.write("t1.yaml", project_.autotune("import t1.json").out);
    EXPECT_EQ(project_.json("check t1.json --compile none")["valid"], 6) << field;
    const std::string last_key = field.substr(field.rfind('/') + 1);
    for (const std::string command : {"check t1.json", "t1.json", "run t1.json", "check t1.yaml"}) {
      const Ran ran = project_.autotune(command);
      EXPECT_EQ(ran.status, 2) << field << ": " << command;
      EXPECT_THAT(ran.err, HasSubstr(last_key + ": "));
    }
  }
}

TEST_F(T1, MistakesNameTheFileAndTheField) {
  for (const std::string& values :
       {std::string("[]"), std::string("[1 // 0]"), std::string("range(10**12)"), std::string("[2**64]"),
        std::string("__import__('os')"), std::string("[1,"), std::string(5000, '[')}) {
    changed(ktt_sample(), {{"/ConfigurationSpace/TuningParameters/0/Values", values}});
    const Ran ran = project_.autotune("check t1.json --compile none");
    EXPECT_EQ(ran.status, 2) << values;
    EXPECT_THAT(ran.err, HasSubstr("t1.json: ConfigurationSpace.TuningParameters[0].Values: "));
  }
  changed(ktt_sample(), {{"/ConfigurationSpace/Conditions/0/Expression", "64 // (THREADS - 32)"}});
  EXPECT_THAT(project_.autotune("check t1.json --compile none").err,
              HasSubstr("t1.json: ConfigurationSpace.Conditions[0].Expression: "));
  project_.write("t1.json", "{\"ConfigurationSpace\":\n{");
  EXPECT_THAT(project_.autotune("check t1.json").err, HasSubstr("line 2"));
}

TEST_F(T1, AFolderStandsForItsT1FilesButNoOtherJson) {
  project_.write("schema.json", R"({"required": ["ConfigurationSpace"]})");
  project_.write("notes.json", "not JSON");
  const std::vector<SpaceFile> files = read_spaces({project_.path()});
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(files[0].name, "add");
  EXPECT_EQ(files[1].name, "blend");
}

}  // namespace
}  // namespace autotune::testing
