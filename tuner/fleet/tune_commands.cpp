#include "fleet/tune_commands.hpp"

#include <algorithm>

#include "base/environment.hpp"

namespace autotune {

Words TuneCommands::command_with(const Options& options) const {
  Words words{program_path(), "tune"};
  for (const std::string& space : spaces_) words.push_back(space.starts_with('-') ? "./" + space : space);
  for (const auto& [name, values] : options) {
    if (values.empty()) words.push_back("--" + name);
    for (const std::string& value : values) words.insert(words.end(), {"--" + name, value});
  }
  return words;
}

Words TuneCommands::shard(size_t shards) const {
  Options options = options_;
  for (const char* about_records : {"json", "fail-on-regression", "accept-regression"})
    options.erase(about_records);
  options["no-record"] = {};
  if (const auto limit = options.find("max-variants"); limit != options.end())
    limit->second = {std::to_string(std::max<size_t>(1, std::stoull(limit->second.front()) / shards))};
  return command_with(options);
}

Words TuneCommands::finals(bool keeps_searching) const {
  Options options = options_;
  options.erase("fresh");  // or it would ignore the shards' trials
  if (!keeps_searching) {
    options.erase("time-limit");
    options["max-variants"] = {"0"};
  }
  return command_with(options);
}

}  // namespace autotune
