#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <iostream>
#include <set>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/fleet_options.hpp"
#include "cli/publisher.hpp"
#include "fleet/slurm_run.hpp"

namespace autotune {
namespace {

Words gpu_types(const Arguments& arguments) {
  if (!arguments.has("gpus"))
    throw InputError("fleet needs --gpus, such as --gpus h100,a100; `sinfo -o %G` lists the cluster's types");
  Words types;
  boost::split(types, arguments.options.at("gpus").front(), boost::is_any_of(","));
  for (const std::string& type : types) {
    if (type.empty() || type.starts_with('.') ||
        !boost::all(type, boost::is_alnum() || boost::is_any_of("_-.")))
      throw InputError(fmt::format("--gpus takes Slurm's GPU types, such as h100,a100, not '{}'", type));
    if (std::ranges::count(types, type) > 1)
      throw InputError(fmt::format("--gpus names {} twice; --shards uses several GPUs of a type", type));
  }
  return types;
}

Words sbatch_options(const Arguments& arguments) {
  static const std::set<std::string> taken{"--array",      "-a", "--clusters", "-M",
                                           "--dependency", "-d", "--output",   "-o",
                                           "--wait",       "-W", "--wrap",     "--test-only"};
  if (!arguments.has("sbatch")) return {};
  for (const std::string& option : arguments.options.at("sbatch")) {
    if (!option.starts_with('-'))
      throw InputError(
          fmt::format("--sbatch takes one option in one word, such as --sbatch=--time=30, not '{}'", option));
    const std::string name = option.substr(0, option.starts_with("--") ? option.find('=') : 2);
    if (taken.contains(name))
      throw InputError(fmt::format("fleet could not follow a job with sbatch's {}; leave it out", name));
  }
  return arguments.options.at("sbatch");
}

}  // namespace

int fleet_command(const Arguments& arguments) {
  const SlurmOptions options{
      .gpu_types = gpu_types(arguments),
      .shards = static_cast<size_t>(arguments.integer("shards", 1, 1000).value_or(1)),
      .cpus_per_task = arguments.has("jobs") ? std::optional(arguments.jobs()) : std::nullopt,
      .sbatch_options = sbatch_options(arguments)};
  const TuneCommands commands = tune_commands_for(arguments);
  if (arguments.has("dry-run")) {
    std::cout << describe_slurm_jobs(options, commands, arguments.out());
    return 0;
  }
  ProgressDisplay display(arguments.has("quiet"));
  const SlurmResult result =
      tune_on_slurm(options, commands, publisher_for(arguments.out()), console_messages(display));
  display.clear();
  std::cout << header_line(arguments.out(), result.header_changed);
  return result.exit_status;
}

}  // namespace autotune
