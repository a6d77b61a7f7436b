#pragma once

#include <set>
#include <utility>

#include "measure/observer.hpp"
#include "measure/phase_timer.hpp"

namespace autotune {

/// Tells the user how the tuning of one instance is going.
class ProgressReporter {
 public:
  ProgressReporter(const std::string& title, const Observer& observer, PhaseTimer& timer)
      : observer_(observer), timer_(timer), progress_{.title = title} {}

  Progress& progress() { return progress_; }
  void show() const { observer_.progress(progress_); }
  /// Shows an activity that counts no variants.
  void show_activity(const std::string& activity) {
    progress_ = {.title = progress_.title, .phase = activity};
  }
  /// Counts the time from now on towards this phase of `--verbose`.
  void enter_phase(const std::string& phase) { timer_.enter(phase); }
  /// A warning that has been given before is not repeated.
  void warn(const std::string& message) {
    if (warnings_.insert(message).second) observer_.warn(progress_.title + ": " + message);
  }

 private:
  const Observer& observer_;
  PhaseTimer& timer_;
  Progress progress_;
  std::set<std::string> warnings_;
};

}  // namespace autotune
