#include <set>

#include "cli/scripted_project.hpp"
#include "store/trials.hpp"

namespace autotune::testing {
namespace {

/// 2,000 variants, fastest with tile 3 and 617 threads.
Script valley(const std::string& sizes = "[4096]") {
  return {.parameters = "{tile: [1, 2, 3, 4], threads: {from: 501, to: 1000}}",
          .sizes = sizes,
          .time_ns = "10000 + 3000 * (tile - 3) * (tile - 3) + 200 * max(threads - 617, 617 - threads)"};
}

TEST(Search, TheModelFindsTheBestAndARepeatedRunContinues) {
  const ScriptedProject project(valley());
  const auto summary = project.tune("--strategy model --max-variants 120 --jobs 2");
  EXPECT_EQ(summary["variants"]["ok"], 120);
  EXPECT_EQ(winner_of(summary), variant(3, 617));
  EXPECT_EQ(project.tune("--strategy model --max-variants 30")["variants"]["ok"], 150);
  for_each_trial(project / "out", "space", [](const Study&, const Trial& trial) {
    EXPECT_GT(trial.verdict.resources.value_or(Resources()).registers, 0);
  });
}

TEST(Search, AutoTriesAllOfAQuickSpaceAndPartOfASlowOne) {
  Script script = valley();
  const ScriptedProject project(script);
  EXPECT_EQ(project.tune()["variants"]["ok"], 2000);
  script.time_ns = "10000 * (" + script.time_ns + ")";
  project.rewrite(script);
  const auto summary = project.tune("--out slow --jobs 2");
  EXPECT_LT(summary["variants"]["ok"], 1000);
  EXPECT_EQ(winner_of(summary), variant(3, 617));
}

TEST(Search, AutoLetsTheModelLeadBeforeItTriesAll) {
  const ScriptedProject project(valley());
  project.tune("--jobs 2");
  std::vector<Trial> trials;
  for_each_trial(project / "out", "space",
                 [&](const Study&, const Trial& trial) { trials.push_back(trial); });
  std::ranges::sort(trials, {}, &Trial::seconds);
  trials.resize(60);
  // The file's order would stay at its first tile for long.
  EXPECT_LT(std::ranges::count_if(
                trials, [](const Trial& trial) { return *trial.parameters.find("tile") == Value(1); }),
            30);
}

TEST(Search, EarlierTrialsGuideItButAreNotCounted) {
  Script needle = valley();
  needle.time_ns = "tile == 2 && threads == 777 ? 10000 : 20000";
  const ScriptedProject project(needle);
  project.tune();
  const auto warm = [&](const std::string& options, const std::string& environment = "") {
    fs::remove_all(project / "out/records");  // or the incumbent would be tried in any case
    const auto summary = project.tune("--max-variants 6 " + options, environment);
    EXPECT_EQ(summary["variants"]["ok"], 6);
    return winner_of(summary);
  };
  needle.sizes = "[8192]";
  project.rewrite(needle);
  EXPECT_EQ(warm(""), variant(2, 777)) << "another size";
  EXPECT_EQ(warm("", "SCRIPTED_GPU=Other SCRIPTED_CARD=GPU-other"), variant(2, 777));
  project.write("kernel.cuh", std::string(ScriptedProject::kernel) + "// edited\n");
  EXPECT_EQ(warm(""), variant(2, 777)) << "before an edit";
  EXPECT_NE(warm("--fresh"), variant(2, 777));
}

TEST(Search, AnotherCardsDamagedTrialsOnlyDrawAWarning) {
  const ScriptedProject project(valley());
  project.write("out/trials/GPU-other.sqlite", std::string(4096, 'x'));
  const Ran ran = project.autotune("space.yaml --max-variants 5");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("GPU-other.sqlite"));
}

TEST(Search, TunesATrillionCombinations) {
  const ScriptedProject project(
      {.parameters =
           "{tile: [1, 2], threads: {from: 1, to: 500}, a: {from: 1, to: 1000}, b: {from: 1, to: 1000}, "
           "c: {from: 1, to: 1000}}",
       .time_ns = "10000 + 10 * (threads + a + b + c)",
       .more = "default: {tile: 1, threads: 500, a: 500, b: 500, c: 500}"});
  const auto summary = project.tune("--max-variants 100 --jobs 2");
  EXPECT_EQ(summary["variants"]["ok"], 100);
  EXPECT_LT(summary["winners"][0]["time_us"], 11);
}

/// A Kernel Tuner cache as an interrupted run leaves it. `tile` 1 fails.
std::string open_cache(const std::string& tile_name = "tile") {
  std::string text = fmt::format(R"({{"tune_params_keys": ["{}", "ratio", "mode"], "cache": {{)", tile_name);
  for (int tile = 1; tile <= 20; ++tile) {
    for (const char* ratio : {"0.5", "1.5"}) {
      for (const char* mode : {"a", "b", "c"}) {
        const int time = 1 + std::abs(tile - 7) + ratio[0] - '0' + mode[0] - 'a';
        text +=
            fmt::format(R"("{0},{1},{2}": {{"{3}": {0}, "ratio": {1}, "mode": "{2}", "time": {4}}},)", tile,
                        ratio, mode, tile_name, tile == 1 ? "\"RuntimeFailedConfig\"" : std::to_string(time));
      }
    }
  }
  return text;
}

TEST(Replay, SearchesACachePlainOrGzipped) {
  const Project project;
  project.write("cache.json", open_cache());
  const auto result = project.json("replay cache.json --max-variants 50 --batch 4");
  EXPECT_EQ(result["best"], nlohmann::json({{"tile", 7}, {"ratio", 0.5}, {"mode", "a"}}));
  EXPECT_EQ(result["tried"].get<std::set<nlohmann::json>>().size(), 50);
  ASSERT_EQ(shell("gzip -k " + (project / "cache.json").string()).status, 0);
  EXPECT_EQ(project.json("replay cache.json.gz --max-variants 50 --batch 4")["tried"], result["tried"]);
  EXPECT_NE(project.json("replay cache.json --max-variants 50 --batch 4 --seed 1")["tried"], result["tried"]);
  EXPECT_EQ(project.json("replay cache.json --max-variants 999")["tried"].size(), 120);
  EXPECT_EQ(project.json("replay cache.json --max-variants 1 --prior cache.json.gz")["best"], result["best"]);
}

TEST(Replay, TakesNoNoticeOfNames) {
  const Project project;
  project.write("a.json", open_cache());
  project.write("b.json", open_cache("block_size_x"));
  const auto first = project.json("replay a.json --max-variants 30")["tried"];
  const auto second = project.json("replay b.json --max-variants 30")["tried"];
  for (size_t i = 0; i < 30; ++i) EXPECT_EQ(first.at(i)["tile"], second.at(i)["block_size_x"]);
}

TEST(Replay, ReadsWhatExportWrites) {
  const ScriptedProject project({.fault = "tile == 4 ? 1 : 0"});
  project.tune();
  project.write("t4.json", project.autotune("export space.yaml --format t4").out);
  EXPECT_THAT(
      project.autotune("replay t4.json").out,
      ::testing::AllOf(HasSubstr("Tried 12 of 12"), HasSubstr("tile=3 threads=64"), HasSubstr("10.00 us")));
}

TEST(Replay, HeedsNamesAndUnitsThatFollowTheRows) {
  const Project project;
  project.write(
      "cache.json",
      R"({"cache": {"1": {"a": 1, "time": 3}, "2": {"a": 2, "time": 2}}, "tune_params_keys": ["a"]})");
  project.write(
      "t4.json",
      R"({"results": [{"configuration": {"a": 2}, "measurements": [{"name": "time", "value": 2000}]}],
                               "metadata": {"timeunit": "us"}})");
  for (const std::string file : {"cache.json", "t4.json"})
    EXPECT_THAT(project.autotune("replay " + file).out, HasSubstr("a=2\nIts recorded time is 2000.00 us"))
        << file;
}

TEST(Replay, RefusesWhatIsNoRecording) {
  const Project project;
  project.write("cache.json", open_cache());
  for (const auto& [text, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"{\n\"cache\": ]", "bad.json:2: this is not valid JSON"},
           {"[1]", "neither `results` nor `cache`"},
           {R"({"cache": {"1": {"a": 1}}})", "key 'tune_params_keys' not found"},
           {R"({"results": []})", "records no configuration"},
           {R"({"results": [{"configuration": {"a": 1}}, {"configuration": {"b": 1}}]})",
            "key 'a' not found"},
           {R"({"results": [{"configuration": {"a": 1}}]})", "shares no configuration"},
           {std::string(1000, '['), "nests too deeply"},
           {"\x1f\x8b\x08 cut", "cut short"}}) {
    project.write("bad.json", text);
    const Ran ran = project.autotune("replay cache.json --prior bad.json");
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace autotune::testing
