#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/need_gpu.hpp"
#include "space/reader.hpp"
#include "space/resolve.hpp"
#include "space/valid_set.hpp"
#include "tuning/decision.hpp"

namespace autotune {
namespace {

const Space& chosen_instance(const SpaceFile& file, const Arguments& arguments) {
  if (file.instances.front().instance.empty() && arguments.has("instance")) {
    throw InputError({file.path.string()}, "has no `instances`; leave out --instance");
  }
  std::vector<std::string> names;
  for (const Space& space : file.instances) names.push_back(space.instance);
  return *std::ranges::find(file.instances, arguments.choice("instance", names), &Space::instance);
}

/// The winner at the chosen size, or else `best` or the default, changed as --set says.
std::pair<Config, Size> chosen_variant(const Space& space, const Config& default_config, const Device& device,
                                       const Arguments& arguments) {
  Config config = default_config;
  Size size = space.sizes.back();
  const auto apply_settings = [&] {
    if (!arguments.has("set")) return;
    for (const std::string& setting : arguments.options.at("set"))
      apply_setting(space, setting, config, size);
  };
  apply_settings();
  const std::vector<Record> records = read_records(arguments.out());
  const Record* record = find_record(records, space.name, device);
  const Incumbents incumbents(space, record != nullptr ? record->find_instance(space.instance) : nullptr);
  const size_t tuned = std::ranges::find(space.sizes, size) - space.sizes.begin();
  config =
      (tuned < space.sizes.size() ? incumbents.at[tuned].winner : incumbents.best).value_or(default_config);
  apply_settings();
  return {config, size};
}

Result run_alone(Lab& lab, const Experiment& experiment) {
  lab.submit(experiment);
  std::vector<Result> results;
  while (results.empty()) results = lab.poll();
  return results.front();
}

}  // namespace

int run_command(const Arguments& arguments) {
  Rig rig(arguments.device(), arguments.jobs(), arguments.has("fresh"));
  const SpaceFile file = read_space(arguments.operands.front());
  const Space& space = chosen_instance(file, arguments);
  const Device& device = need_gpu(rig).device;
  const Config fallback = default_config(space, device);
  const auto [config, size] = chosen_variant(space, fallback, device, arguments);
  const std::string title = fmt::format("{} with {}{}", space.title(), to_text(space.describe(config)),
                                        at_size(space.describe_size(size)));
  if (!size_is_allowed(space, size, device) || !is_valid_at(space, config, size, device)) {
    throw InputError(title +
                     " breaks the space's `requires` or `constraints`; choose other values with --set");
  }
  resolve_workload(space, fallback, size, device);  // for its message, if this size cannot be set up
  resolve_launch(space, config, size, device);

  Lab lab(rig, space, fallback);
  // The default's run sets the deadline, and shows how much of the outputs the reference should write.
  const Size& tuned_size = std::ranges::count(space.sizes, size) > 0 ? size : space.sizes.back();
  if (config != fallback) run_alone(lab, {fallback, tuned_size, {.timed = false}});
  const Result result =
      run_alone(lab, {config, size, {.samples = 20, .check_every_launch = true, .timed = false}});
  const Outcome& outcome = result.outcome.value();
  std::cerr << result.printed;
  if (outcome.setup_failed) throw_setup_failure(space, size, outcome);
  std::cout << fmt::format("{}: {}{}\n", title, name_of(outcome.status),
                           outcome.cause.empty() ? "" : ": " + outcome.cause);
  return outcome.status == Status::ok ? 0 : 1;
}

}  // namespace autotune
