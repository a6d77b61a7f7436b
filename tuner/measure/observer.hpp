#pragma once

#include <functional>
#include <optional>
#include <string>

namespace autotune {

/// What the progress bar shows.
struct Progress {
  std::string title;
  std::string phase;
  double done = 0;   ///< variants
  double total = 0;  ///< 0 in a phase that does not count them
  std::optional<double> seconds_left;
  std::string best;  ///< so far, at the last size
};

/// How a run tells its user what is going on.
struct Observer {
  std::function<void(const Progress&)> progress;  ///< called often
  std::function<void(const std::string&)> warn;
};

}  // namespace autotune
