// The page as a browser draws it.
#include "base/text.hpp"
#include "cli/scripted_project.hpp"
#include "store/trials.hpp"

namespace autotune::testing {
namespace {

using ::testing::AllOf;

class ReportPage : public ::testing::Test {
 protected:
  void SetUp() override {
    if (shell("command -v chromium").status != 0) GTEST_SKIP() << "needs chromium";
  }

  /// Writes the report, and keeps the document as it is once its scripts have run.
  void open(const std::string& choices = "") {
    const Ran reported = project.autotune("report");
    ASSERT_EQ(reported.status, 0) << reported.err;
    // The sandbox does not start as root, nor in most containers. The browser may resolve no name.
    const Ran ran = shell(fmt::format(
        "chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage "
        "--disable-background-networking "
        "--host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr --user-data-dir={} --dump-dom {}",
        shell_quote((project / "browser").string()),
        shell_quote("file://" + (project / "out/report.html").string() + choices)));
    EXPECT_THAT(ran.err, Not(HasSubstr(":CONSOLE"))) << "the page raised an error, or asked for another file";
    document = ran.out;
  }

  std::string panel(const std::string& id) const {
    const size_t start = document.find(fmt::format("<div id=\"{}\">", id));
    return document.substr(start, document.find("</section>", start) - start);
  }

  /// Stores trials that take the place of those that were tuned.
  TrialLog later_study() const {
    return {project / "out", "later", {"space", "", "scripted_gpu", "another key"}, true};
  }

  ScriptedProject project{{.sizes = "[4096, 8192]",
                           .fault = "tile == 4 && n == 4096",
                           .more = "measure: {bytes: 1000 * n, flops: 500 * n}"}};
  std::string document;
};

size_t occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST_F(ReportPage, ShowsEveryPanelForTheChosenGpuAndParameters) {
  project.tune();
  project.tune("--fresh");
  project.tune("", "SCRIPTED_GPU=Other SCRIPTED_CARD=other");
  open("#gpu=Scripted+GPU&x=threads&y=tile");
  EXPECT_EQ(occurrences(panel("winners"), "<td>3</td><td>64</td><td>10.00 ±0.00</td><td>1.45×</td>"), 4);
  EXPECT_THAT(panel("why"), HasSubstr("Bound by bandwidth, at 82% of the ceiling"));
  EXPECT_THAT(panel("roofline"), AllOf(HasSubstr("operations per byte"), HasSubstr("n=8192: 410 GFLOP/s")));
  EXPECT_THAT(panel("distribution"), HasSubstr("9 correct variants")) << "tile 4 is wrong at the other size";
  EXPECT_THAT(panel("effects"), HasSubstr("tile=2: best 11 µs, median 11.5 µs, of 3"));
  EXPECT_THAT(panel("heat"), AllOf(HasSubstr("<th>32</th><th>64</th><th>128</th>"),
                                   HasSubstr("title=\"tile=3 threads=64\">10<")));
  EXPECT_THAT(panel("progress"), HasSubstr("tile=3 threads=64"));
  EXPECT_EQ(occurrences(panel("history"), "10 µs with tile=3 threads=64"), 2);
  EXPECT_THAT(panel("failures"),
              AllOf(HasSubstr("3 wrong_result"), HasSubstr("autotune run space.yaml --set tile=4")));
  EXPECT_THAT(document.substr(0, document.find("</main>")), Not(HasSubstr("NaN")));
}

TEST_F(ReportPage, MapsTheRowsOfARange) {
  project.rewrite({.sizes = "{between: [16, 65536]}",
                   .time_ns = "10000 + 1000 * ((tile == 2) != (n < 1000)) + 500 * (tile > 2)"});
  project.tune();
  open();
  EXPECT_THAT(panel("map"), AllOf(HasSubstr("1: tile=2"), HasSubstr("2: tile=1"), HasSubstr("n=16: tile=2"),
                                  HasSubstr("On 62 that were held out"), Not(HasSubstr("NaN"))));
  EXPECT_GE(occurrences(panel("map"), "<circle"), 256);
}

TEST_F(ReportPage, NeedsOnlyTheRecords) {
  project.tune();
  fs::remove_all(project / "out/trials");
  fs::remove(project / "space.yaml");
  open();
  EXPECT_THAT(panel("why"), HasSubstr("Bound by bandwidth"));
  EXPECT_THAT(panel("heat"), HasSubstr("No trials"));
}

TEST_F(ReportPage, SumsUpAHundredThousandTrialsAndKeepsTextAsText) {
  const std::string markup = "</script><!--<img src=x> {data}";
  project.tune();
  fs::remove_all(project / "out/trials");
  {
    TrialLog log = later_study();
    const Settings size{{{"n", int64_t{8192}}}};
    for (int64_t i = 0; i < 100'000; ++i) {
      log.put({{{{"tile", i / 100}, {"threads", i % 100}}},
               size,
               {.time = {10.0 + static_cast<double>(i % 977), 0, 8}}});
    }
    log.put({{{{"tile", markup}, {"threads", int64_t{1}}}},
             size,
             {.status = Status::crash, .cause = markup + "\xff"}});
  }
  open();
  EXPECT_THAT(panel("distribution"), HasSubstr("100,000 correct variants"));
  EXPECT_THAT(panel("failures"), HasSubstr("&lt;/script&gt;&lt;!--&lt;img src=x&gt; {data}"));
  EXPECT_THAT(document, Not(HasSubstr("<img")));
  EXPECT_LT(occurrences(document, "</"), 15'000) << "elements";
  EXPECT_LT(fs::file_size(project / "out/report.html"), 4'000'000);
}

TEST(Report, JoinsTheCardsTrialsThatHaveTheLatestKey) {
  const ScriptedProject project;
  project.tune();
  const auto store = [&](const char* card, const char* started, const Settings& parameters, double time_us) {
    TrialLog(project / "out", card, {"space", "", "scripted_gpu", "another key"}, true)
        .put({parameters, {{{"n", int64_t{4096}}}}, {.time = {time_us, 0, 8}}});
    Database(project / "out/trials" / (card + std::string(".sqlite")))
        .execute(fmt::format("UPDATE studies SET started = '{}'", started));
  };
  store("a", "9002", {{{"tile", int64_t{8}}}}, 1);
  store("b", "9001", {{{"tile", int64_t{8}}}}, 2);
  store("c", "9000", {{{"tile", int64_t{4}}, {"mode", std::string("x")}}}, 3);
  ASSERT_EQ(project.autotune("report").status, 0);
  EXPECT_THAT(
      project.read("out/report.html"),
      HasSubstr(R"({"variants":2,"parameters":[{"name":"tile","values":["4","8"],"of_variant":[1,0]},)"
                R"({"name":"mode","values":["x","-"],"of_variant":[1,0]}],)"
                R"("trials":[{"size":"n=4096","variant":[0,1],"time_us":[1.0,3.0],)"));
}

TEST(Report, WithoutRecordsSaysWhatToDo) {
  const Ran ran = ScriptedProject().autotune("report");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("tune a space first"));
}

}  // namespace
}  // namespace autotune::testing
