#pragma once

#include "base/stopwatch.hpp"

namespace autotune {

/// Adds up the time that workers are busy: two workers that are busy for one second count as two seconds.
class BusyClock {
 public:
  void set_busy(size_t workers) {
    earlier_seconds_ = seconds();
    since_change_.restart();
    workers_ = workers;
  }
  double seconds() const {
    return earlier_seconds_ + static_cast<double>(workers_) * since_change_.seconds();
  }

 private:
  double earlier_seconds_ = 0;
  size_t workers_ = 0;
  Stopwatch since_change_;
};

}  // namespace autotune
