#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "search/recording.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

/// With the values as the recording has them.
OrderedJson recorded_json(const Recording& recording, const Config& config) {
  OrderedJson json = recording.space.describe(config);
  for (size_t i = 0; i < config.size(); ++i) {
    const Parameter& parameter = recording.space.parameters[i];
    if (parameter.kind == ValueKind::word)
      json[parameter.name] = OrderedJson::parse(recording.spellings[config[i]]);
  }
  return json;
}

std::string replay_text(const Recording& recording, const std::vector<Config>& tried, size_t best) {
  const double optimum_us =
      std::ranges::min_element(recording.times_us, {}, &PriorTimes::value_type::second)->second;
  const double best_us = recording.times_us.at(tried[best]);
  std::string text =
      fmt::format("Tried {} of {}.\n", tried.size(), counted(recording.configs.size(), "configuration"));
  if (std::isinf(best_us)) return text + "All of them failed.\n";
  text += fmt::format(
      "The best was number {}: {}\nIts recorded time is {:.2f} us, {:.1f}% above the optimum.\n", best + 1,
      to_text(recording.space.describe(tried[best])), best_us, 100 * (best_us / optimum_us - 1));
  const auto near = std::ranges::find_if(
      tried, [&](const Config& config) { return recording.times_us.at(config) <= 1.05 * optimum_us; });
  if (near != tried.end())
    text += fmt::format("Number {} was the first within 5%.\n", near - tried.begin() + 1);
  return text;
}

}  // namespace

int replay_command(const Arguments& arguments) {
  const auto batch = static_cast<size_t>(arguments.integer("batch", 1).value_or(1));
  const SearchOptions options{
      .strategy = arguments.has("strategy") ? arguments.choice("strategy", strategy_names()) : "model",
      .seed = static_cast<uint64_t>(arguments.integer("seed", 0).value_or(0)),
      .max_variants = arguments.integer("max-variants", 1)};
  const Recording recording = read_recording(arguments.operands.front());
  std::vector<PriorTimes> prior_times;
  if (const auto prior = arguments.text("prior"))
    prior_times.push_back(as_prior_times(read_recording(*prior), recording.space));

  const Stopwatch searching;
  const std::vector<Config> tried = replay(recording, options, batch, [&] { return prior_times; });
  const double seconds = searching.seconds();
  const auto time_of = [&](const Config& config) { return recording.times_us.at(config); };
  const auto best = std::ranges::min_element(tried, {}, time_of);
  const bool has_best = std::isfinite(time_of(*best));

  if (arguments.has("json")) {
    OrderedJson configs = OrderedJson::array();
    for (const Config& config : tried) configs.push_back(recorded_json(recording, config));
    std::cout << json_text({{"tried", configs},
                            {"best", has_best ? recorded_json(recording, *best) : OrderedJson()},
                            {"search_seconds", seconds}})
              << '\n';
  } else {
    std::cout << replay_text(recording, tried, best - tried.begin());
  }
  return has_best ? 0 : 1;
}

}  // namespace autotune
