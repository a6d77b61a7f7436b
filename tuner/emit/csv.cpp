#include "emit/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace autotune {
namespace {

constexpr std::array csv_result_columns{"status", "time_us",   "error_us", "samples", "disturbed",
                                        "cause",  "reproduce", "instance", "gpu",     "study_started"};

std::string csv_text(std::string text) {
  // A spreadsheet would run it as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

void add_csv_columns(std::vector<std::string>& columns, const Settings& settings) {
  for (const auto& [name, value] : settings.entries) {
    if (std::ranges::count(columns, name) == 0) columns.push_back(name);
  }
}

void add_csv_cells(std::vector<std::string>& cells, const std::vector<std::string>& columns,
                   const Settings& settings) {
  for (const std::string& column : columns) {
    const auto entry = std::ranges::find(settings.entries, column, &std::pair<std::string, Value>::first);
    const std::string text = entry == settings.entries.end() ? "" : to_text(entry->second);
    cells.push_back(!text.empty() && std::holds_alternative<std::string>(entry->second) ? csv_text(text)
                                                                                        : text);
  }
}

}  // namespace

size_t export_csv(std::ostream& output, const fs::path& out, const std::string& space,
                  const Reproducer& reproducer) {
  // The space may have had other parameters and sizes in earlier studies.
  std::vector<std::string> parameters;
  std::vector<std::string> sizes;
  size_t trials = 0;
  for_each_trial(out, space, [&](const Study& /*study*/, const Trial& trial) {
    add_csv_columns(parameters, trial.parameters);
    add_csv_columns(sizes, trial.size);
    ++trials;
  });
  if (trials == 0) return 0;

  std::vector<std::string> cells = parameters;
  cells.insert(cells.end(), sizes.begin(), sizes.end());
  for (std::string& name : cells) {
    if (std::ranges::count(csv_result_columns, name) > 0) name.insert(0, "space.");
  }
  cells.insert(cells.end(), csv_result_columns.begin(), csv_result_columns.end());
  output << fmt::format("{}\n", fmt::join(cells, ","));

  for_each_trial(out, space, [&](const Study& study, const Trial& trial) {
    const Verdict& verdict = trial.verdict;
    const bool is_ok = verdict.status == Status::ok;
    const std::string where = verdict.failed_at ? fmt::format("at {}: ", to_text(*verdict.failed_at)) : "";
    cells.clear();
    add_csv_cells(cells, parameters, trial.parameters);
    add_csv_cells(cells, sizes, trial.size);
    cells.insert(
        cells.end(),
        {std::string(name_of(verdict.status)), is_ok ? fmt::format("{:.3f}", verdict.time.time_us) : "",
         is_ok && !verdict.is_rough() ? fmt::format("{:.3f}", verdict.time.error_us) : "",
         std::to_string(verdict.time.samples), verdict.disturbed ? "true" : "false",
         csv_text(where + verdict.cause), is_ok ? "" : csv_text(reproducer(study, trial)), study.instance,
         study.gpu, study.started});
    output << fmt::format("{}\n", fmt::join(cells, ","));
  });
  return trials;
}

}  // namespace autotune
