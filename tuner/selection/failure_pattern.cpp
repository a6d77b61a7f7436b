#include "selection/failure_pattern.hpp"

#include <algorithm>

namespace autotune {

std::optional<FailurePattern> find_failure_pattern(const std::map<Config, bool>& has_failed) {
  const auto failures = static_cast<size_t>(
      std::ranges::count_if(has_failed, [](const auto& variant) { return variant.second; }));
  if (failures == 0 || failures == has_failed.size()) return std::nullopt;
  std::optional<FailurePattern> simplest;
  for (size_t parameter = 0; parameter < has_failed.begin()->first.size(); ++parameter) {
    std::set<int64_t> values;
    for (const auto& [config, failed] : has_failed) {
      if (failed) values.insert(config[parameter]);
    }
    const bool explains = std::ranges::all_of(has_failed, [&](const auto& variant) {
      return variant.second == values.contains(variant.first[parameter]);
    });
    if (explains && values.size() < (simplest ? simplest->values.size() : failures))
      simplest = {parameter, values};
  }
  return simplest;
}

}  // namespace autotune
