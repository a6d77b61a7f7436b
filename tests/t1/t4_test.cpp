#include "report/t4.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "store/trials.hpp"
#include "support/scratch.hpp"

namespace autotune::testing {
namespace {

Trial trial_of(int64_t tile, int64_t n, Status status = Status::ok) {
  return {{{{"tile", tile}}}, {{{"n", n}}}, {.status = status, .time = {1500, 10, 8}}};
}

nlohmann::json exported_t4(const Scratch& out) {
  std::ostringstream text;
  export_t4(text, out.path(), "s");
  return nlohmann::json::parse(text.str());
}

TEST(T4, OneProblemHasOnlyParametersInItsConfigurations) {
  const Scratch out;
  TrialLog log(out.path(), "card", {"s", "", "h100", "key"}, false);
  log.put(trial_of(1, 64));
  log.put(trial_of(2, 64, Status::compile_error));
  const nlohmann::json t4 = exported_t4(out);
  EXPECT_EQ(t4["metadata"]["shared"]["n"], 64);
  const nlohmann::json& results = t4["results"];
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[0]["configuration"].dump(), R"({"tile":1})");
  EXPECT_EQ(results[0]["measurements"][0].dump(), R"({"name":"time","unit":"ms","value":1.5})");
  EXPECT_EQ(results[0]["invalidity"], "correct");
  EXPECT_EQ(results[1]["invalidity"], "compile");
  EXPECT_EQ(results[1]["correctness"], 0);
  EXPECT_TRUE(results[1]["measurements"][0]["value"].is_string());
}

TEST(T4, SizesAndStudiesThatDifferJoinTheConfiguration) {
  const Scratch out;
  TrialLog(out.path(), "card", {"s", "", "h100", "before"}, false).put(trial_of(1, 64));
  TrialLog(out.path(), "card", {"s", "", "h100", "after"}, false).put(trial_of(1, 128));
  const nlohmann::json results = exported_t4(out)["results"];
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[1]["configuration"].dump(), R"({"autotune.study":2,"n":128,"tile":1})");
}

}  // namespace
}  // namespace autotune::testing
