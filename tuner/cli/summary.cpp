#include "cli/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "cli/insight_text.hpp"
#include "cli/row_map.hpp"
#include "cli/table.hpp"
#include "cli/time_summary.hpp"
#include "selection/cover.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

std::string winners_table(const Space& space, const Device& device, const std::vector<Winner>& winners) {
  std::vector<std::vector<std::string>> rows{space.size_names};
  for (const Parameter& parameter : space.parameters) rows[0].push_back(parameter.name);
  rows[0].emplace_back("time (us)");
  if (space.measure.bytes) rows[0].emplace_back("GB/s");
  if (space.measure.flops) rows[0].emplace_back("GFLOP/s");
  rows[0].emplace_back("vs default");

  for (const Winner& winner : winners) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const Settings* settings : {&winner.size, &winner.parameters}) {
      for (const auto& [name, value] : settings->entries) row.push_back(to_text(value));
    }
    row.push_back(fmt::format("{:.2f} +-{:.2f}", winner.time_us, winner.error_us));
    const std::vector<int64_t> values =
        space.bind(*space.find_config(winner.parameters), *space.find_size(winner.size), device);
    for (const auto& amount : {space.measure.bytes, space.measure.flops}) {
      if (amount) row.push_back(fmt::format("{:.1f}", amount->evaluate_real(values) / winner.time_us / 1e3));
    }
    row.push_back(fmt::format("{:.2f}x", winner.default_time_us / winner.time_us));
  }
  return format_table(rows);
}

std::string dispatch_line(const Space& space, const Device& device, const InstanceRecord& record) {
  if (record.has_costs()) return row_map_text(space, device, record);
  if (record.rows.size() < 2) return {};
  std::set<Config> instantiations;
  double loss = 0;
  for (const Row& row : record.rows) {
    instantiations.insert(space.instantiation_of(*space.find_config(row.parameters)));
    loss = std::max(loss, row.loss);
  }
  return fmt::format(
      "  `launch` and `select` use {}, at most {:.1f}% behind these winners.\n  `best` is {}, at most "
      "{:.1f}% behind.\n",
      counted(instantiations.size(), "instantiation"), 100 * loss, to_text(record.best),
      100 * record.best_loss);
}

std::string variants_lines(const Space& space, const InstanceResult& report) {
  size_t tried = 0;
  std::string failures;
  size_t failed = 0;
  for (const auto& [status, tally] : report.tallies) {
    tried += tally.variants;
    if (status == Status::ok) continue;
    failed += tally.variants;
    const Trial& trial = tally.example;
    const Settings& size = trial.failing_size();
    failures +=
        fmt::format("  {} {}{}{}: {}\n      {}\n", tally.variants, name_of(status),
                    tally.variants > 1 ? ", such as this one" : "", at_size(size), trial.verdict.cause,
                    reproduction(space.file, space.instance, trial.parameters, size));
  }
  const std::optional<double> valid = report.valid_variants;
  return fmt::format(
      "  Tried {} of {}{}; {} failed.\n{}", tried,
      valid
          ? fmt::format("{:.0f} valid variants ({:.3g}%)", *valid, 100 * static_cast<double>(tried) / *valid)
          : "more variants than can be counted quickly",
      report.reused_variants > 0 ? fmt::format(", {} of them in earlier runs", report.reused_variants) : "",
      failed > 0 ? std::to_string(failed) : "none", failures);
}

std::vector<std::string> all_changes(const TuningResult& report) {
  std::vector<std::string> changes = report.input_changes;
  for (const InstanceResult& instance : report.instances)
    changes.insert(changes.end(), instance.decision.changes.begin(), instance.decision.changes.end());
  return changes;
}

}  // namespace

const CompilerChoice& least_usual_of(const std::vector<CompilerChoice>& of_instances) {
  return *std::ranges::max_element(of_instances, {}, [](const CompilerChoice& choice) {
    return std::pair(!choice.checks_shipped_code(), !choice.reason.empty());
  });
}

OrderedJson compiler_json(const CompilerChoice& choice) {
  return {{"search", name_of(choice.search.compiler)},
          {"finals", name_of(choice.finals.compiler)},
          {"reason", choice.reason}};
}

std::string change_text(const TuningResult& report) {
  const std::vector<std::string> changes = all_changes(report);
  if (changes.empty()) return {};
  return fmt::format("\nRetune {} for {}\n\n- {}\n\n", report.record.space,
                     gpu_identifier(report.record.gpu.name), fmt::join(changes, "\n- "));
}

std::string regression_text(const TuningResult& report, bool is_accepted) {
  std::string text = fmt::format("{} has become slower on {}:\n", report.record.space,
                                 gpu_identifier(report.record.gpu.name));
  for (const Slowdown& regression : report.regressions) {
    text += fmt::format("  {:.1f}%{}{}: {:.2f} us, against {:.2f} us\n", 100 * regression.fraction(),
                        regression.instance.empty() ? "" : " in " + regression.instance,
                        at_size(regression.size), regression.time_us, regression.baseline_us);
  }
  text += report.input_changes.empty()
              ? "Nothing has changed since the record was last written. "
              : fmt::format("Since the record, {}. ", fmt::join(report.input_changes, "; "));
  return text + (is_accepted ? "These times are now the baseline."
                             : "--accept-regression makes these times the baseline.");
}

std::string summary_text(const SpaceFile& file, const TuningResult& report, double seconds) {
  const Device& device = report.record.gpu;
  std::string text = fmt::format("{} on {}, in {:.1f} s\n", file.name, device.name, seconds);
  for (size_t i = 0; i < file.instances.size(); ++i) {
    const Space& space = file.instances[i];
    const Decision& decision = report.instances[i].decision;
    if (!space.instance.empty()) text += space.title() + "\n";
    text += winners_table(space, device, decision.measured) + insight_text(space, decision.measured) +
            dispatch_line(space, device, decision.record) + variants_lines(space, report.instances[i]);
    for (const std::string& note : decision.notes) text += "  " + note + "\n";
    text += "  " + report.instances[i].compilers.text() + "\n";
  }
  return text;
}

std::string summary_json(const TuningResult& report, const std::vector<Phase>& phases) {
  OrderedJson variants;
  for (const std::string_view status : status_names) variants[std::string(status)] = 0;
  OrderedJson winners = OrderedJson::array();
  OrderedJson notes = OrderedJson::array();
  OrderedJson held_out = OrderedJson::array();
  size_t reused = 0;
  std::vector<CompilerChoice> compilers;
  for (const InstanceResult& instance : report.instances) {
    reused += instance.reused_variants;
    compilers.push_back(instance.compilers);
    for (const auto& [status, tally] : instance.tallies) {
      OrderedJson& count = variants[std::string(name_of(status))];
      count = count.get<size_t>() + tally.variants;
    }
    for (const Winner& winner : instance.decision.measured) {
      winners.push_back({{"size", winner.size},
                         {"parameters", winner.parameters},
                         {"time_us", winner.time_us},
                         {"error_us", winner.error_us},
                         {"default_time_us", winner.default_time_us}});
      if (const std::string& name = instance.decision.record.instance; !name.empty())
        winners.back()["instance"] = name;
    }
    if (const InstanceRecord& record = instance.decision.record; record.has_costs()) {
      held_out.push_back({{"instance", record.instance},
                          {"shapes", record.held_out.shapes},
                          {"mean_loss", record.held_out.mean},
                          {"worst_loss", record.held_out.worst}});
    }
    for (const std::string& note : instance.decision.notes) notes.push_back(note);
  }
  OrderedJson regressions = OrderedJson::array();
  for (const auto& [instance, size, baseline_us, time_us] : report.regressions) {
    regressions.push_back(
        {{"instance", instance}, {"size", size}, {"baseline_us", baseline_us}, {"time_us", time_us}});
  }
  return json_text({{"name", report.record.space},
                    {"gpu", gpu_identifier(report.record.gpu.name)},
                    {"seconds", total_of(phases).seconds},
                    {"compiler", compiler_json(least_usual_of(compilers))},
                    {"variants", variants},
                    {"reused", reused},
                    {"winners", winners},
                    {"held_out", held_out},
                    {"notes", notes},
                    {"changes", all_changes(report)},
                    {"regressions", regressions},
                    {"disturbed", !report.disturbance.empty()},
                    {"time", time_json(phases)}}) +
         "\n";
}

}  // namespace autotune
