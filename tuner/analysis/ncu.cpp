#include "analysis/ncu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <cstdlib>
#include <sstream>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "compile/toolkit.hpp"

namespace autotune {
namespace {

struct NcuOutput {
  int status = 0;
  std::vector<std::vector<std::string>> table;
  std::string messages;
};

NcuOutput run_ncu(std::vector<std::string> words) {
  // The locale would change how numbers are written.
  words.insert(words.begin(), {"env", "LC_ALL=C"});
  Process ncu(std::move(words));
  NcuOutput output{.status = ncu.wait()};
  const std::string text = ncu.output() + ncu.take_errors();
  for (const std::string_view view : lines_of(text)) {
    const std::string line(view);
    if (line.starts_with(R"("ID",)") || (line.starts_with('"') && !output.table.empty())) {
      const boost::tokenizer cells(line, boost::escaped_list_separator<char>("", ",", "\""));
      output.table.emplace_back(cells.begin(), cells.end());
    } else if (!line.starts_with("==PROF==")) {
      output.messages += "\n" + line;
    }
  }
  return output;
}

std::vector<Counters> counters_in(const std::vector<std::vector<std::string>>& table) {
  std::vector<Counters> launches;
  std::string last_launch;
  for (size_t row = 1; row < table.size(); ++row) {
    const auto cell = [&](const char* heading) {
      const size_t column = std::ranges::find(table[0], heading) - table[0].begin();
      return column < table[row].size() ? table[row][column] : "";
    };
    if (launches.empty() || cell("ID") != last_launch) launches.emplace_back();
    last_launch = cell("ID");
    std::string text = cell("Metric Value");
    std::erase(text, ',');
    double value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc())
      launches.back()[cell("Metric Name")] = value;
  }
  return launches;
}

}  // namespace

fs::path find_ncu() {
  if (fs::path ncu = find_toolkit_program("ncu"); !ncu.empty()) return ncu;
  throw MachineError(
      "ncu is neither on the PATH nor in the CUDA toolkit; install Nsight Compute, or add its folder to the "
      "PATH");
}

std::vector<Counters> profile_with_ncu(const fs::path& ncu, const NcuRequest& request) {
  std::vector<std::string> words{ncu.string(), "--csv"};
  const auto option = [&](const char* name, const std::string& value) {
    words.insert(words.end(), {name, value});
  };
  option("--clock-control", "none");
  option("--cache-control", request.cold_caches ? "all" : "none");
  option("--target-processes", "all");
  option("--profile-from-start", "off");
  option("--launch-count", std::to_string(request.launches));
  option("--print-units", "base");
  option("--metrics", fmt::format("{}", fmt::join(request.metrics, ",")));
  words.insert(words.end(), request.command.begin(), request.command.end());

  const NcuOutput output = run_ncu(words);
  if (output.messages.find("ERR_NVGPUCTRPERM") != std::string::npos) {
    throw MachineError(
        "ncu has no permission to read this GPU's counters; run as root (in a container, with "
        "CAP_SYS_ADMIN), or "
        "have the driver loaded with NVreg_RestrictProfilingToAdminUsers=0");
  }
  std::vector<Counters> launches = counters_in(output.table);
  if (output.status == 0 && !launches.empty()) return launches;
  throw MachineError(fmt::format(
      "ncu {}:{}", output.status == 0 ? "saw no launch" : fmt::format("ended with status {}", output.status),
      output.messages));
}

}  // namespace autotune
