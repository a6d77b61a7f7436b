#include "cli/fleet_options.hpp"

#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/publisher.hpp"
#include "reader/reader.hpp"
#include "search/strategy.hpp"

namespace autotune {

TuneCommands tune_commands_for(const Arguments& arguments) {
  // These calls only validate the values.
  arguments.choice("strategy", strategy_names());
  arguments.integer("seed", 0);
  arguments.integer("max-variants", 0);
  arguments.seconds("time-limit");
  check_publishable(arguments.out(), read_spaces(arguments.operands));

  const Words& tune_options = find_command("tune")->options;
  TuneCommands::Options forwarded = arguments.options;
  std::erase_if(forwarded, [&](const auto& option) {
    const std::string& name = option.first;
    return name == "out" || name == "device" || name == "jobs" ||
           (name != "quiet" && std::ranges::count(tune_options, name) == 0);
  });
  return {arguments.operands, forwarded};
}

FleetMessages console_messages(ProgressDisplay& display) {
  const auto after_clearing = [&display](FleetMessages::Sink print) {
    return [&display, print = std::move(print)](const std::string& text) {
      display.clear();
      print(text);
    };
  };
  return {
      .child_output = after_clearing([](const std::string& lines) { std::cout << lines << std::flush; }),
      .child_errors = after_clearing([](const std::string& lines) { std::cerr << lines; }),
      .progress = [&display](const std::string& state) { display.show({.title = "fleet", .phase = state}); },
      .warning = after_clearing(print_warning),
      .error = after_clearing(print_error)};
}

}  // namespace autotune
