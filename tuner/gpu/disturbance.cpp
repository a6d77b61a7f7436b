#include "gpu/disturbance.hpp"

#include "gpu/nvml.hpp"

namespace autotune {

bool DisturbanceMonitor::loses_time_to_another_process() const {
  constexpr uint64_t watched_ns = 4'000'000;  // longer than a time slice
  constexpr Counter suspicious_gap_ns = 50'000;
  stream_.run("watch_clock", 0, watched_ns, longest_gap_.device_address());
  stream_.synchronize();
  return *longest_gap_.get() > suspicious_gap_ns;
}

const std::string& DisturbanceMonitor::current(bool check_now) {
  constexpr double seconds_between_looks = 0.25;
  if (!check_now && since_check_ && since_check_->seconds() < seconds_between_looks) return finding_;
  finding_ = nvml_throttling(card_);
  // One brief interruption is an outlier that the statistics drop.
  int interruptions = 0;
  while (finding_.empty() && loses_time_to_another_process()) {
    if (++interruptions == 2) finding_ = "another process is using the GPU";
  }
  since_check_.emplace();
  return finding_;
}

}  // namespace autotune
