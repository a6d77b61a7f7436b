#include "cli/time_summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/table.hpp"

namespace autotune {
namespace {

double share_of(const TimeSpent& spent, double busy_seconds) {
  return spent.seconds > 0 ? std::min(1.0, busy_seconds / spent.seconds) : 0;
}

std::vector<std::string> time_row(const std::string& name, const TimeSpent& spent) {
  return {name, fmt::format("{:.2f}", spent.seconds),
          fmt::format("{:.0f}%", 100 * share_of(spent, spent.compilers_seconds)),
          fmt::format("{:.0f}%", 100 * share_of(spent, spent.gpu_seconds))};
}

OrderedJson time_object(const TimeSpent& spent) {
  return {{"seconds", spent.seconds},
          {"cores_busy", share_of(spent, spent.compilers_seconds)},
          {"gpu_busy", share_of(spent, spent.gpu_seconds)}};
}

}  // namespace

TimeSpent total_of(const std::vector<Phase>& phases) {
  TimeSpent total;
  for (const Phase& phase : phases) total += phase.spent;
  return total;
}

std::string time_table(const std::vector<Phase>& phases) {
  std::vector<std::vector<std::string>> rows{{"phase", "seconds", "cores busy", "GPU busy"}};
  for (const auto& [name, spent] : phases) rows.push_back(time_row(name, spent));
  rows.push_back(time_row("all", total_of(phases)));
  return format_table(rows);
}

OrderedJson time_json(const std::vector<Phase>& phases) {
  OrderedJson json = time_object(total_of(phases));
  for (const auto& [name, spent] : phases) json["phases"][name] = time_object(spent);
  return json;
}

}  // namespace autotune
