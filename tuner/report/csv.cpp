#include "report/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace autotune {
namespace {

constexpr std::array csv_result_columns{"status", "time_us",   "error_us", "samples", "disturbed",
                                        "cause",  "reproduce", "instance", "gpu",     "study_started"};

std::string csv_text(std::string text) {
  // A spreadsheet would run such a cell as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

/// The columns of parameters, or of sizes.
class SettingsColumns {
 public:
  void add(const Settings& settings) {
    for (size_t i = 0; i < settings.entries.size(); ++i) {
      const std::string& name = settings.entries[i].first;
      if ((i >= names_.size() || names_[i] != name) && std::ranges::count(names_, name) == 0)
        names_.push_back(name);
    }
  }

  /// Each is followed by a comma, as are the cells.
  std::string headings() const {
    std::string text;
    for (const std::string& name : names_)
      text += fmt::format("{}{},", std::ranges::count(csv_result_columns, name) > 0 ? "space." : "", name);
    return text;
  }

  const std::string& cells(const Settings& settings) {
    if (settings == last_) return cells_;
    last_ = settings;
    cells_.clear();
    for (const std::string& name : names_) {
      if (const Value* value = settings.find(name)) {
        const auto* word = std::get_if<std::string>(value);
        cells_ += word != nullptr ? csv_text(*word) : to_text(*value);
      }
      cells_ += ',';
    }
    return cells_;
  }

 private:
  std::vector<std::string> names_;
  std::optional<Settings> last_;  ///< a variant's trials are neighbours
  std::string cells_;
};

}  // namespace

size_t export_csv(std::ostream& output, const fs::path& out, const std::string& space,
                  const Reproducer& reproducer) {
  // The space may have had other parameters and sizes in earlier studies.
  SettingsColumns parameters;
  SettingsColumns sizes;
  size_t trials = 0;
  for_each_trial(out, space, [&](const Study& /*study*/, const Trial& trial) {
    parameters.add(trial.parameters);
    sizes.add(trial.size);
    ++trials;
  });
  if (trials == 0) return 0;

  output << fmt::format("{}{}{}\n", parameters.headings(), sizes.headings(),
                        fmt::join(csv_result_columns, ","));
  for_each_trial(out, space, [&](const Study& study, const Trial& trial) {
    const Verdict& verdict = trial.verdict;
    const bool is_ok = verdict.status == Status::ok;
    const std::string where = verdict.failed_at ? fmt::format("at {}: ", to_text(*verdict.failed_at)) : "";
    output << fmt::format(
        "{}{}{},{},{},{},{},{},{},{},{},{}\n", parameters.cells(trial.parameters), sizes.cells(trial.size),
        name_of(verdict.status), is_ok ? fmt::format("{:.3f}", verdict.time.time_us) : "",
        is_ok && !verdict.is_rough() ? fmt::format("{:.3f}", verdict.time.error_us) : "",
        verdict.time.samples, verdict.disturbed, csv_text(where + verdict.cause),
        is_ok ? "" : csv_text(reproducer(study, trial)), study.instance, study.gpu, study.started);
  });
  return trials;
}

}  // namespace autotune
