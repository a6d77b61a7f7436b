#pragma once

#include <boost/algorithm/string/replace.hpp>
#include <iostream>

#include "base/text.hpp"
#include "gpu/gpu_project.hpp"

namespace autotune::testing {

/// Tunes spaces from a folder of tests/gpu, with NVRTC alone since that is quicker. A test that fails prints
/// all that its commands printed, and the trials that failed.
class GpuCaseTest : public GpuTest {
 protected:
  using Json = nlohmann::json;
  using TextMatcher = ::testing::Matcher<const std::string&>;

  void TearDown() override {
    if (HasFailure()) std::cout << transcript_;
  }

  /// Tunes a space, given by its path from tests/gpu, in a fresh copy of its folder.
  ::testing::AssertionResult exits_with(int status, const fs::path& space) {
    copy_folder_of(space);
    folder_ = space.parent_path();
    ran_ = run(project_.command(fmt::format("{} --json --quiet", space.string()), without_nvcc()));
    summary_ = Json::parse(ran_.out, nullptr, /*allow_exceptions=*/false);
    read_trials(space);
    if (ran_.status == status) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << space << " exited " << ran_.status << ", not " << status;
  }

  ::testing::AssertionResult tunes(const fs::path& space) { return exits_with(0, space); }

  void expect_refusal(const fs::path& space, int status, const TextMatcher& message) {
    EXPECT_TRUE(exits_with(status, space));
    EXPECT_THAT(ran_.err, message);
    EXPECT_FALSE(fs::exists(project_ / "out/tuned_params.h"));
  }

  /// Expects this many variants to be right, and no others to exist.
  void expect_right_variants(int variants) const {
    for (const auto& [status, count] : summary_.at("variants").items())
      EXPECT_EQ(count, status == "ok" ? variants : 0) << status;
  }

  /// Expects the variants with this value to have the status, and a cause that matches.
  void expect_verdict(const std::string& parameter, const std::string& value, const std::string& status,
                      const TextMatcher& cause = ::testing::_) const {
    const CsvRow trial = project_.trials_by(parameter).at(value);
    EXPECT_EQ(trial.at("status"), status) << parameter << "=" << value;
    EXPECT_THAT(trial.at("cause"), cause) << parameter << "=" << value;
  }

  /// Expects that only variants with the right value ship, that none of them fails, and that one of the
  /// others has the status. A faulty variant that is too slow to ship may go unnoticed.
  void expect_only_right_value_ships(const std::string& parameter, const Json& right,
                                     const TextMatcher& status) const {
    EXPECT_THAT(shipped_values(parameter), ::testing::Each(right));
    std::vector<std::string> statuses;
    for (const auto& [value, trial] : project_.trials_by(parameter)) {
      if (value != right.dump()) statuses.push_back(trial.at("status"));
    }
    EXPECT_THAT(statuses, ::testing::Contains(status));
    expect_verdict(parameter, right.dump(), "ok");
  }

  /// The parameter's value in `best`, and in every winner and row of the record.
  std::vector<Json> shipped_values(const std::string& parameter) const {
    const fs::path gpu = fs::directory_iterator(project_ / "out/records")->path();
    const Json record = Json::parse(read_file(fs::directory_iterator(gpu)->path())).at("instances").at(0);
    std::vector<Json> values{record.at("best").at(parameter)};
    for (const char* list : {"winners", "rows"}) {
      for (const Json& entry : record.at(list)) values.push_back(entry.at("parameters").at(parameter));
    }
    return values;
  }

  Json winning_value(const std::string& parameter) const {
    return summary_.at("winners").at(0).at("parameters").at(parameter);
  }

  void expect_note(const std::string& text) const {
    EXPECT_THAT(notes(), ::testing::Contains(HasSubstr(text)));
  }

  void expect_no_note(const std::string& text) const {
    EXPECT_THAT(notes(), ::testing::Each(::testing::Not(HasSubstr(text))));
  }

  /// Builds the main.cu beside the space that was tuned, and runs it.
  void expect_program_is_right() {
    expect_program_is_right(project_ / folder_ / "main.cu", "-I" + shell_quote((project_ / "out").string()));
  }

  void expect_program_is_right(const fs::path& source, const std::string& options) {
    const Ran ran = run(fmt::format("nvcc -std=c++17 -arch=native {0} {1} -o {2} && {2}", options,
                                    shell_quote(source.string()), shell_quote((project_ / "app").string())));
    EXPECT_EQ(ran.status, 0) << source;
  }

 private:
  Ran run(const std::string& command) {
    const Ran ran = shell(command);
    transcript_ +=
        fmt::format("$ {}\nstatus: {}\nstdout:\n{}stderr:\n{}", command, ran.status, ran.out, ran.err);
    return ran;
  }

  /// Copies the whole tree, since its folders share headers, and removes the output of an earlier run.
  void copy_folder_of(const fs::path& space) const {
    const fs::path top = *space.begin();
    fs::remove_all(project_ / "out");
    fs::remove_all(project_ / top);
    fs::copy("tests/gpu" / top, project_ / top, fs::copy_options::recursive);
  }

  /// `Project` exports the trials of space.yaml, so that becomes a copy of the space under the same name.
  void read_trials(const fs::path& space) {
    std::string text = project_.read(space);
    boost::replace_all(text, "source: ", fmt::format("source: {}/", space.parent_path().string()));
    if (!text.starts_with("name:")) text += fmt::format("name: {}\n", space.stem().string());
    project_.write("space.yaml", text);
    for (const CsvRow& trial : project_.trials()) {
      if (trial.at("status") == "ok") continue;
      transcript_ +=
          fmt::format("{}: {}\n    {}\n", trial.at("status"), trial.at("cause"), trial.at("reproduce"));
    }
  }

  std::vector<std::string> notes() const { return summary_.at("notes"); }

  fs::path folder_;
  Ran ran_;
  Json summary_;
  std::string transcript_;
};

}  // namespace autotune::testing
