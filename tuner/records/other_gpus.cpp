#include "records/other_gpus.hpp"

#include <algorithm>

namespace autotune {

std::set<Config> stale_choices(const Space& space, const Record& present,
                               const std::vector<Record>& records) {
  std::set<Config> choices;
  const auto add = [&](const Settings& parameters) {
    if (const std::optional<Config> config = space.find_config(parameters)) choices.insert(*config);
  };
  for (const Record& record : records) {
    const InstanceRecord* tuned = record.find_instance(space.instance);
    if (tuned == nullptr || same_model(record.gpu, present.gpu) || record.has_same_sources(present)) continue;
    add(tuned->best);
    for (const Row& row : tuned->rows) add(row.parameters);
  }
  return choices;
}

std::vector<Settings> failing_choices(const Space& space, const std::map<Config, bool>& has_failed,
                                      const InstanceRecord* earlier) {
  // They stay after the other GPU has been retuned, so that this record does not change for that.
  std::vector<Settings> failing = earlier != nullptr ? earlier->failing : std::vector<Settings>();
  for (const auto& [config, failed] : has_failed) {
    const Settings parameters = space.describe(config);
    if (!failed) {
      std::erase(failing, parameters);  // the earlier failure was the machine's
    } else if (std::ranges::count(failing, parameters) == 0) {
      failing.push_back(parameters);
    }
  }
  return failing;
}

}  // namespace autotune
