#include "cli/child_runs.hpp"

#include <algorithm>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/publish.hpp"
#include "reader/reader.hpp"
#include "search/strategy.hpp"

namespace autotune {

ChildRuns::ChildRuns(const Arguments& arguments) : arguments_(arguments) {
  arguments.choice("strategy", strategy_names());
  arguments.integer("seed", 0);
  arguments.integer("max-variants", 0);
  arguments.seconds("time-limit");
  check_publishable(arguments.out(), read_spaces(arguments.operands));

  const Words& understood = find_command("tune")->options;
  std::erase_if(arguments_.options, [&](const auto& option) {
    const std::string& name = option.first;
    return name == "out" || name == "device" || name == "jobs" ||
           (name != "quiet" && std::ranges::count(understood, name) == 0);
  });
}

Words ChildRuns::words_for(const Arguments& arguments) {
  Words words{program_path(), "tune"};
  for (const std::string& space : arguments.operands)
    words.push_back(space.starts_with('-') ? "./" + space : space);
  for (const auto& [name, values] : arguments.options) {
    if (values.empty()) words.push_back("--" + name);
    for (const std::string& value : values) words.insert(words.end(), {"--" + name, value});
  }
  return words;
}

Words ChildRuns::shard(size_t shards) const {
  Arguments shard = arguments_;
  for (const char* about_records : {"json", "fail-on-regression", "accept-regression"})
    shard.options.erase(about_records);
  shard.options["no-record"] = {};
  if (const std::optional<int64_t> most = arguments_.integer("max-variants", 0))
    shard.options["max-variants"] = {
        std::to_string(std::max<int64_t>(1, *most / static_cast<int64_t>(shards)))};
  return words_for(shard);
}

Words ChildRuns::finals(bool keeps_searching) const {
  Arguments finals = arguments_;
  finals.options.erase("fresh");  // or it would ignore the shards' trials
  if (!keeps_searching) {
    finals.options.erase("time-limit");
    finals.options["max-variants"] = {"0"};
  }
  return words_for(finals);
}

}  // namespace autotune
