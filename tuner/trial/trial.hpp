#pragma once

#include <optional>
#include <string>

#include "trial/outcome.hpp"
#include "trial/settings.hpp"
#include "trial/statistics.hpp"

namespace autotune {

/// What is known of one variant at one tuned size.
struct Verdict {
  Status status = Status::ok;
  std::string cause;
  std::optional<Settings> failed_at;  ///< the size at which it failed, if that is another one
  Estimate time;
  bool disturbed = false;

  /// Whether it was dropped after its first launch, which reads high.
  bool is_rough() const { return status == Status::ok && time.samples < 2; }
};

struct Trial {
  Settings parameters;
  Settings size;
  Verdict verdict;
};

}  // namespace autotune
