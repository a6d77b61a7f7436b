#pragma once

#include <functional>
#include <string>

namespace autotune {

/// Where the code in this folder sends what it has to tell the user.
struct FleetMessages {
  using Sink = std::function<void(const std::string&)>;

  Sink child_output;  ///< whole lines from a run's standard output
  Sink child_errors;  ///< whole lines from its standard error
  Sink progress;      ///< replaces the previous one
  Sink warning;
  Sink error;  ///< also notices, such as that a lock is being waited for
};

}  // namespace autotune
