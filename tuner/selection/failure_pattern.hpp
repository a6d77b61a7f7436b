#pragma once

#include <map>
#include <optional>
#include <set>

#include "space/space.hpp"

namespace autotune {

/// The values of one parameter with which variants fail.
struct FailurePattern {
  size_t parameter;
  std::set<int64_t> values;
};

/// Finds a parameter and some of its values such that exactly the variants with those values failed. Nothing
/// if there is none, or if it tells no more than a list of the failures would. `has_failed` has each variant
/// that was tried.
std::optional<FailurePattern> find_failure_pattern(const std::map<Config, bool>& has_failed);

}  // namespace autotune
