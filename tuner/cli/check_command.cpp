#include <fmt/core.h>

#include <cmath>
#include <iostream>
#include <regex>

#include "base/text.hpp"
#include "cli/build_settings.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/publisher.hpp"
#include "cli/summary.hpp"
#include "cli/table.hpp"
#include "codegen/stand_in_launchers.hpp"
#include "measure/dry_run.hpp"
#include "reader/reader.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

Device device_to_check_for(const Arguments& arguments) {
  const std::string name = arguments.text("arch").value_or("sm_90");
  std::smatch number;
  if (!std::regex_match(name, number, std::regex(R"((?:sm_)?(\d{2,3}))"))) {
    throw InputError(fmt::format("--arch takes an architecture such as sm_90, not '{}'", name));
  }
  return typical_device(std::stoi(number[1]));
}

Settings compiled_parameters(const Space& space, const Config& config) {
  Settings settings;
  for (size_t i = 0; i < config.size(); ++i) {
    if (space.parameters[i].is_compiled)
      settings.entries.emplace_back(space.parameters[i].name, space.value_of(i, config[i]));
  }
  return settings;
}

std::string programs_text(const Space& space, const std::vector<CheckedProgram>& programs) {
  std::vector<std::vector<std::string>> rows(1);
  for (const auto& [name, value] : compiled_parameters(space, programs.front().config).entries)
    rows[0].push_back(name);
  rows[0].insert(rows[0].end(), {"registers", "spill bytes", "shared bytes"});
  std::string failures;
  for (const CheckedProgram& program : programs) {
    const Settings parameters = compiled_parameters(space, program.config);
    if (program.status != Status::ok)
      failures += fmt::format("  {}: {}: {}\n", to_text(parameters), name_of(program.status), program.cause);
    for (const CompiledKernel& kernel : program.kernels) {
      std::vector<std::string>& row = rows.emplace_back();
      for (const auto& [name, value] : parameters.entries) row.push_back(to_text(value));
      for (const int number :
           {kernel.resources.registers, kernel.resources.spill_bytes, kernel.resources.shared_bytes})
        row.push_back(std::to_string(number));
    }
  }
  return format_table(rows) + failures;
}

/// Summed over a file's instances.
struct CheckTotals {
  double combinations = 0;
  ValidCount valid;
  size_t compiled = 0;
  size_t failed = 0;
  std::string listing;
  std::vector<CompilerChoice> compilers;

  void add_count(const ValidSet& set) {
    const ValidCount count = set.count();
    combinations += set.combinations();
    // All instances are sampled with the same random numbers, so their errors are correlated and add up.
    valid = {valid.value + count.value, valid.is_exact && count.is_exact, valid.error + count.error};
  }

  void add_compilation(const Space& space, const DryRun::Compilation& compilation) {
    compilers.push_back(compilation.compilers);
    const std::vector<CheckedProgram>& programs = compilation.programs;
    if (programs.empty()) return;
    compiled += programs.size();
    failed += std::ranges::count_if(
        programs, [](const CheckedProgram& program) { return program.status != Status::ok; });
    listing += (space.instance.empty() ? "" : space.title() + "\n") + programs_text(space, programs);
  }
};

/// Whole numbers print without a fraction, where they fit. NaN prints as null.
OrderedJson json_count(double count) {
  return count < 0x1p63 ? OrderedJson(static_cast<int64_t>(std::round(count))) : OrderedJson(count);
}

std::string count_text(const ValidCount& valid, double combinations) {
  const std::string of_all = fmt::format("valid of {:.0f} combinations", combinations);
  if (valid.is_exact) return fmt::format("{:.0f} {}", valid.value, of_all);
  const std::string why = "the constraints tie too much together to count them";
  if (std::isnan(valid.value))
    return fmt::format("an unknown number {} ({}, and a sample found too few)", of_all, why);
  return fmt::format("about {:.3g} {} (estimated to within {:.0f}%, as {})", valid.value, of_all,
                     std::max(1.0, std::ceil(100 * valid.error / valid.value)), why);
}

std::string result_text(const std::string& name, const CheckTotals& totals, const std::string& compile,
                        const Device& device, bool as_json) {
  const auto& [combinations, valid, compiled, failed, listing, compilers] = totals;
  OrderedJson json{
      {"name", name}, {"combinations", json_count(combinations)}, {"valid", json_count(valid.value)}};
  if (!valid.is_exact) json["estimated"] = true;
  std::string line = fmt::format("{}: {}", name, count_text(valid, combinations));
  if (compile == "all") {
    json.update({{"compiled", compiled}, {"failed", failed}});
    line += fmt::format("; compiled {} for sm_{}, of which {} failed", counted(compiled, "program"),
                        device.architecture(), failed);
  } else if (compile != "none") {
    line += fmt::format("; the default compiles for sm_{}", device.architecture());
  }
  if (!compilers.empty()) {
    const CompilerChoice& choice = least_usual_of(compilers);
    if (!choice.reason.empty()) {
      json["compiler"] = compiler_json(choice);
      line += "\n  " + choice.text();
    }
  }
  return as_json ? json_text(json) : listing + line;
}

}  // namespace

int check_command(const Arguments& arguments) {
  const std::string compile = arguments.choice("compile", {"default", "all", "none"});
  const Device device = device_to_check_for(arguments);
  std::optional<EventLoop> loop;
  std::optional<CompilePool> pool;
  if (compile != "none")
    pool.emplace(loop.emplace(), arguments.jobs(),
                 CompileCache(default_cache_folder(), arguments.has("fresh")))
        .warm_up();
  std::vector<SpaceFile> files = read_spaces(arguments.operands, pool ? ReadFor::running : ReadFor::counting);
  check_publishable(arguments.out(), files);
  if (pool) {
    load_build_settings(files, arguments, device);
    pool->set_launcher_writer(stand_in_launchers(arguments.out(), files, device));
  }

  const auto check_space = [&](const Space& space, CheckTotals& totals) {
    const DryRun dry_run(space, device);
    ProgressDisplay display(arguments.has("quiet"));
    if (pool)
      totals.add_compilation(space, dry_run.compile(*loop, *pool, compile == "all", display.observer()));
  };
  for (const SpaceFile& file : files) {
    CheckTotals totals;
    for (const Space& space : file.instances) {
      const Space wide = space.with_shapes_as_sizes();
      const ValidSet set(wide, device);
      // The launch and the arguments of a space that can only be counted may mean nothing.
      if (space.unsupported.empty()) check_space(space, totals);
      totals.add_count(set);
    }
    for (const std::string& reason : file.instances.front().unsupported) {
      if (!arguments.has("quiet"))
        print_warning(fmt::format("{} cannot be tuned: {}", file.path.string(), reason));
    }
    std::cout << result_text(file.name, totals, compile, device, arguments.has("json")) << '\n' << std::flush;
  }
  return 0;
}

}  // namespace autotune
