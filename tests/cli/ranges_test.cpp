// Tuning for ranges and for files of shapes, on a scripted GPU. The header is judged by a program that
// includes it.
#include <cmath>
#include <random>
#include <sstream>

#include "cli/scripted_faults.hpp"
#include "cli/scripted_project.hpp"
#include "trial/device.hpp"

namespace autotune::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using Json = nlohmann::json;

/// A kernel with tiles of `tile` x `width` elements. A tile costs its area and a fixed time, so the best one
/// depends on the shape. Wide tiles need whole rows, and the tallest are only for sizes that the tuned ones
/// hardly reach.
class Ranges : public ::testing::Test {
 protected:
  static constexpr std::array tiles{1, 2, 4, 8, 16, 32, 64, 128, 256};
  static constexpr std::array widths{1, 4};

  static bool is_valid(int tile, int width, int64_t n, int64_t m) {
    return m % width == 0 && (tile < 256 || n > 30000);
  }
  static double time_ns(int tile, int width, int64_t n, int64_t m) {
    const int64_t blocks = (n + tile - 1) / tile * (m / width);
    const int64_t per_sm = (blocks - 1) / typical_device(90).sm_count + 1;
    return static_cast<double>(2000 + per_sm * (400 + 20 * tile * width));
  }

  void write_space(const std::string& fault = "0") const {
    project_.write("space.yaml", fmt::format(R"yaml(source: kernel.cuh
kernel: kernel<tile>
sizes: {}
parameters: {{tile: [1, 2, 4, 8, 16, 32, 64, 128, 256], width: [1, 4]}}
constraints: [m % width == 0, tile < 256 or n > 30000, {}]
let: {{blocks: "ceil_div(n, tile) * (m / width)"}}
launch: {{block: 32, grid: blocks, shared_bytes: "{}"}}
arguments:
  - {{name: out, type: int32, count: n * m, role: output}}
  - {{name: time_ns, type: int64, value: "2000 + ceil_div(blocks, device.sm_count) * (400 + 20 * tile * width)"}}
  - {{name: fault, type: int64, value: "{}"}}
{}
)yaml",
                                             sizes_, constraint_, shared_bytes_, fault, more_));
  }

  Json tune(const std::string& options = "", const std::string& environment = "") const {
    return project_.tune(options, without_nvcc() + " " + environment);
  }

  /// What `select` gives a compiled program at each shape: the tile and the width.
  std::vector<std::pair<int, int>> selections(const std::vector<std::pair<int64_t, int64_t>>& shapes) const {
    std::string program = R"(#include <cstdio>
#include "tuned_params.h"
static_assert(tuned::space::select(tuned::gpu::scripted_gpu, 1000, 3).width == 1);
int main() {
  for (long long n = 0, m = 0; std::scanf("%lld %lld", &n, &m) == 2;) {
    const auto p = tuned::space::select(tuned::gpu::scripted_gpu, n, m);
    std::printf("%d %d\n", p.tile, p.width);
  }
})";
    project_.write("select.cpp", program);
    std::string input;
    for (const auto& [n, m] : shapes) input += fmt::format("{} {}\n", n, m);
    project_.write("shapes.txt", input);
    const Ran ran = shell(fmt::format(
        "cd {} && g++ -std=c++17 -Wall -Wextra -Wconversion -Werror -Iout select.cpp && ./a.out < shapes.txt",
        shell_quote(project_.path().string())));
    EXPECT_EQ(ran.status, 0) << ran.err;
    std::istringstream lines(ran.out);
    std::vector<std::pair<int, int>> chosen(shapes.size());
    for (auto& [tile, width] : chosen) lines >> tile >> width;
    return chosen;
  }

  /// The header's loss at each shape against the true best.
  std::vector<double> losses_at(const std::vector<std::pair<int64_t, int64_t>>& shapes) const {
    std::vector<double> losses;
    for (const auto& [tile, width] : selections(shapes)) {
      const auto [n, m] = shapes[losses.size()];
      EXPECT_TRUE(is_valid(tile, width, n, m));
      double fastest = HUGE_VAL;
      for (const int t : tiles) {
        for (const int w : widths)
          fastest = is_valid(t, w, n, m) ? std::min(fastest, time_ns(t, w, n, m)) : fastest;
      }
      losses.push_back(time_ns(tile, width, n, m) / fastest - 1);
    }
    return losses;
  }

  static std::vector<std::pair<int64_t, int64_t>> random_shapes(size_t count) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> fraction;
    std::vector<std::pair<int64_t, int64_t>> shapes(count);
    for (auto& [n, m] : shapes)
      std::tie(n, m) = std::pair(std::exp2(4 + 12 * fraction(random)), std::exp2(8 * fraction(random)));
    return shapes;
  }

  std::set<int> shipped_tiles() const {
    const Json record = project_.recorded();
    std::set<int> shipped{record["best"]["tile"].get<int>()};
    for (const Json& row : record["rows"]) shipped.insert(row["parameters"]["tile"].get<int>());
    return shipped;
  }

  ScriptedProject project_;
  std::string sizes_ = "{n: {between: [16, 65536]}, m: {between: [1, 256]}}";
  std::string constraint_ = "tile > 0";
  std::string shared_bytes_ = "0";
  std::string more_;
};

TEST_F(Ranges, TheHeaderIsNearTheBestAtShapesThatWereNeverMeasured) {
  write_space();
  const Json summary = tune("", "SCRIPTED_NOISE=0.01");
  const std::vector<double> losses = losses_at(random_shapes(300));
  const double mean = std::reduce(losses.begin(), losses.end()) / 300;
  EXPECT_LT(mean, 0.01);
  EXPECT_LT(std::ranges::max(losses), 0.15);
  EXPECT_NEAR(summary["held_out"][0]["mean_loss"].get<double>(), mean, 0.01);
  EXPECT_EQ(summary["held_out"][0]["shapes"], 62);
  EXPECT_EQ(project_.recorded()["best"]["width"], 1) << "it must be valid in the whole range";
}

TEST_F(Ranges, TheSummaryMapsTheRows) {
  more_ = "dispatch: {max_instantiations: 2}";
  write_space();
  const Ran ran = project_.autotune("space.yaml", without_nvcc());
  EXPECT_THAT(ran.out, AllOf(HasSubstr("lowest estimated time"), HasSubstr(" by 4"),
                             HasSubstr("62 shapes that were held out")));
  std::set<int> rows;
  const Json record = project_.recorded();
  for (const Json& row : record["rows"]) rows.insert(row["parameters"]["tile"].get<int>());
  rows.erase(1);
  EXPECT_EQ(rows.size(), 2);
}

TEST_F(Ranges, QuietNightsChangeNothingAndMeasureLittle) {
  write_space();
  tune("", "SCRIPTED_NOISE=0.01");
  const std::string shipped = project_.shipped();
  const size_t first = project_.measurements();
  tune("", "SCRIPTED_NOISE=0.01");
  EXPECT_EQ(project_.shipped(), shipped);
  EXPECT_LT(project_.measurements() - first, first / 5);
  tune("--fresh --seed 5", "SCRIPTED_NOISE=0.01");
  EXPECT_EQ(project_.shipped(), shipped);

  const std::string header = project_.read("out/tuned_params.h");
  tune("", "SCRIPTED_NOISE=0.01 SCRIPTED_DRIVER=2.0");
  EXPECT_EQ(project_.read("out/tuned_params.h"), header);
}

TEST_F(Ranges, AVariantThatFailsAtOneKindOfShapeShipsNowhere) {
  write_space();
  tune();
  ASSERT_THAT(shipped_tiles(), Contains(64));
  for (const Fault fault : {Fault::wrong, Fault::race, Fault::wrong_under_stress}) {
    write_space(fmt::format("tile == 64 && {} ? {} : 0",
                            fault == Fault::wrong ? "n > 20000 && m > 100" : "true",
                            static_cast<int>(fault)));
    tune();
    EXPECT_THAT(shipped_tiles(), Not(Contains(64))) << static_cast<int>(fault);
  }
}

TEST_F(Ranges, AVariantThatIsValidAtNoTunedSizeCanShipAndCanFail) {
  sizes_ = "{n: {between: [16, 32000]}, m: 256}";
  write_space();
  for (const Json& winner : Json(tune()["winners"])) ASSERT_LE(winner["size"]["n"], 30000);
  EXPECT_EQ(project_.trials_by("tile").at("256").at("status"), "ok");

  write_space(fmt::format("tile == 256 ? {} : 0", static_cast<int>(Fault::wrong)));
  EXPECT_EQ(tune()["variants"]["wrong_result"], 2);
  EXPECT_EQ(tune()["variants"]["wrong_result"], 2);
}

TEST_F(Ranges, ExhaustiveMeasuresEveryVariantAtEveryShape) {
  std::string file = "n,m\n";
  for (int i = 1; i <= 40; ++i) file += fmt::format("{},{}\n", 30000 + 100 * i, 4 * i);
  project_.write("shapes.csv", file);
  sizes_ = "{file: shapes.csv}";
  write_space();
  tune("--strategy exhaustive");
  EXPECT_EQ(project_.trials().size(), 40 * tiles.size() * widths.size());
}

TEST_F(Ranges, HeavyShapesOfAFileGetTheirBestAndTheHeaderNeedsNoFile) {
  std::string file = "n,m,weight\n3000,12,1e6\n77,200,1e6\n";
  for (const auto& [n, m] : random_shapes(3000)) file += fmt::format("{},{},1\n", n, m);
  project_.write("shapes.csv", file);
  sizes_ = "{file: shapes.csv}";
  more_ = "dispatch: {max_instantiations: 4}";
  write_space();
  tune();
  EXPECT_THAT(losses_at({{3000, 12}, {77, 200}}), ::testing::Each(::testing::Lt(0.01)));

  project_.write("shapes.csv", file + "5000,8,1\n");
  EXPECT_EQ(project_.autotune("status space.yaml", without_nvcc()).status, 1);
  const std::string shipped = project_.shipped();
  fs::remove(project_ / "shapes.csv");
  fs::remove(project_ / "out/tuned_params.h");
  EXPECT_EQ(project_.autotune("emit").status, 0);
  EXPECT_EQ(project_.shipped(), shipped);
}

TEST_F(Ranges, AGpuThatWasTunedOnListedSizesKeepsItsRows) {
  const std::string ranges = std::exchange(sizes_, "{n: [100, 10000], m: 8}");
  write_space();
  tune();
  const std::vector<std::pair<int64_t, int64_t>> shapes = random_shapes(50);
  const auto before = selections(shapes);
  sizes_ = ranges;
  write_space();
  tune("", "SCRIPTED_GPU=Other SCRIPTED_CARD=other");
  EXPECT_EQ(selections(shapes), before);
}

TEST_F(Ranges, AStaleRowIsCheckedAtAllShapesAfterAnEdit) {
  write_space(
      fmt::format("tile == 16 && n > 20000 && m > 100 ? {} : 0", static_cast<int>(Fault::wrong_if_marked)));
  tune();
  ASSERT_THAT(shipped_tiles(), Contains(16));
  // It is far from the fastest there, so screening would not try it.
  project_.write("kernel.cuh", "__device__ int scripted_mark;\n" + std::string(ScriptedProject::kernel));
  tune("--max-variants 1", "SCRIPTED_GPU=Other SCRIPTED_CARD=other");
  EXPECT_THAT(project_.autotune("emit").err, HasSubstr("fails on other"));
}

TEST_F(Ranges, BestIsValidAlsoWhereNothingIsMeasured) {
  more_ = "measure: {where: n < 20000}";
  for (const char* constraint : {"tile < 16 or n < 25000", "tile < 16 or n * m < 2**24"}) {
    constraint_ = constraint;
    write_space();
    tune();
    EXPECT_EQ(project_.recorded()["best"]["tile"], 8) << constraint;
  }
}

TEST_F(Ranges, AFailureIsRememberedWhenItsShapeIsNoLongerMeasured) {
  const std::string fault = fmt::format("tile == 64 && n > 40000 ? {} : 0", static_cast<int>(Fault::wrong));
  write_space(fault);
  tune();
  more_ = "measure: {where: n < 4000}";
  write_space(fault);
  tune();
  EXPECT_THAT(shipped_tiles(), Not(Contains(64)));
}

TEST_F(Ranges, SelectPassesOverARowThatNeedsTooMuchSharedMemoryAtTheSize) {
  shared_bytes_ = "tile * m * 8";
  write_space();
  tune();
  // Tiles of 128 need too much from m = 228, and those of 256 from 114.
  const auto tiles_at = [&](int64_t m) { return selections({{65536, m}}).front().first; };
  EXPECT_GE(tiles_at(100), 128);
  EXPECT_EQ(tiles_at(256), 64);
}

TEST_F(Ranges, ADisturbanceAmongTheShapesIsRepairedOrReported) {
  write_space();
  const Json passing = tune("", "SCRIPTED_DISTURBED_FROM=500 SCRIPTED_DISTURBED_TO=1500");
  EXPECT_EQ(passing["disturbed"], false);
  EXPECT_LT(passing["held_out"][0]["mean_loss"], 0.01);
  EXPECT_EQ(project_.autotune("space.yaml --fresh", without_nvcc() + " SCRIPTED_DISTURBED_TO=1000000").status,
            3);
}

TEST_F(Ranges, ADamagedCostIsNamed) {
  write_space();
  tune();
  const Json whole = Json::parse(project_.read(ScriptedProject::record));
  for (const auto& [place, value] : std::map<std::string, Json>{{"/occupancy", 0},
                                                                {"/curves/n", Json::array()},
                                                                {"/terms", Json::object()},
                                                                {"/terms/n", -1},
                                                                {"/terms/abort()", 1},
                                                                {"/ragged/1", 0.1}}) {
    Json record = whole;
    record[Json::json_pointer("/instances/0/rows/1/cost" + place)] = value;
    project_.write(ScriptedProject::record, record.dump());
    EXPECT_THAT(project_.autotune("report").err, HasSubstr("space.json: this record is damaged")) << place;
  }
}

TEST_F(Ranges, ShardsTogetherDoAsWellAsOneRun) {
  write_space();
  for (const std::string shard : {"1", "2"}) tune("--shard " + shard + "/2", "SCRIPTED_CARD=card" + shard);
  tune("", "SCRIPTED_CARD=card1");
  const std::vector<double> losses = losses_at(random_shapes(300));
  EXPECT_LT(std::reduce(losses.begin(), losses.end()) / 300, 0.01);
}

}  // namespace
}  // namespace autotune::testing
