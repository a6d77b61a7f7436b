// Standard error: progress, warnings and errors.
#pragma once

#include <string>

#include "base/stopwatch.hpp"
#include "measure/observer.hpp"

namespace autotune {

void print_error(const std::string& message);
void print_warning(const std::string& message);

/// On a terminal, a bar that is redrawn in place; in a log, a plain line now and then.
class ProgressDisplay {
 public:
  explicit ProgressDisplay(bool quiet);
  ~ProgressDisplay() { clear(); }
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  void show(const Progress& progress);
  /// Call it before printing anything else.
  void clear();
  /// Refers to this object.
  Observer observer();

 private:
  bool quiet_;
  bool is_terminal_;
  bool is_drawn_ = false;
  double seconds_between_;
  Stopwatch since_shown_;
};

}  // namespace autotune
