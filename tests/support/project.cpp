#include "support/project.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace autotune::testing {

Project::Project(const std::string& programs)
    : program_(program_path().parent_path() / programs / "autotune") {}

std::string Project::command(const std::string& arguments, const std::string& environment) const {
  return fmt::format("cd {} && exec env AUTOTUNE_CACHE_DIR=cache {} {} {} {}", shell_quote(path().string()),
                     standing_environment, environment, shell_quote(program_.string()), arguments);
}

Ran Project::autotune(const std::string& arguments, const std::string& environment) const {
  return shell(command(arguments, environment));
}

nlohmann::json Project::json(const std::string& arguments, const std::string& environment) const {
  const Ran ran = autotune(arguments + " --json", environment);
  if (ran.status != 0)
    throw std::runtime_error(fmt::format("autotune {} exited {}: {}", arguments, ran.status, ran.err));
  return nlohmann::json::parse(lines_of(ran.out).at(0));
}

std::vector<CsvRow> Project::trials() const {
  const std::string csv =
      boost::replace_all_copy(autotune("export space.yaml --format csv").out, "\"\"", "'");
  std::vector<std::string> columns;
  std::vector<CsvRow> rows;
  for (const std::string_view line : lines_of(csv)) {
    const std::string text(line);
    const boost::tokenizer<boost::escaped_list_separator<char>> tokens(text, {"", ",", "\""});
    const std::vector<std::string> cells(tokens.begin(), tokens.end());
    if (columns.empty()) {
      columns = cells;
      continue;
    }
    CsvRow& row = rows.emplace_back();
    for (size_t i = 0; i < columns.size(); ++i) row[columns[i]] = cells.at(i);
  }
  return rows;
}

std::map<std::string, CsvRow> Project::trials_by(const std::string& parameter) const {
  std::map<std::string, CsvRow> representative;
  for (const CsvRow& row : trials()) {
    CsvRow& held = representative[row.at(parameter)];
    if (held.empty() || held.at("status") == "ok") held = row;
  }
  return representative;
}

std::string Project::read(const std::string& name) const { return read_file(path() / name); }

namespace {

std::string with_nvrtc_shim(const char* variable, const std::string& value) {
  return fmt::format("LD_LIBRARY_PATH={}:$LD_LIBRARY_PATH LD_PRELOAD=libnvrtc_shim.so {}={}",
                     shell_quote(program_path().parent_path().string()), variable, shell_quote(value));
}

}  // namespace

std::string crash_compiler_on(const std::string& name) {
  return without_nvcc() + " " + with_nvrtc_shim("CRASH_ON", name);
}

std::string log_compiler_to(const std::string& file) { return with_nvrtc_shim("NVRTC_LOG", file); }

std::string hide_nvrtc() { return with_nvrtc_shim("HIDE_NVRTC", "1"); }

bool has_gpu() {
  static const bool found = shell("nvidia-smi -L").status == 0;
  return found;
}

}  // namespace autotune::testing
