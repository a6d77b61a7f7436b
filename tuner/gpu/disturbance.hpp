#pragma once

#include <optional>
#include <string>

#include "base/stopwatch.hpp"
#include "gpu/memory.hpp"
#include "gpu/stream.hpp"

namespace autotune {

/// Detects throttling, and other processes at work on the GPU. It does not use the driver's list of
/// processes, which is unreliable in containers, and includes idle processes that disturb nothing.
class DisturbanceMonitor {
 public:
  DisturbanceMonitor(const Stream& stream, std::string card)
      : stream_(stream), card_(std::move(card)), longest_gap_(1) {}

  /// Describes the disturbance found by the latest check; empty if there was none. Checks again if
  /// `check_now`, or if the latest check was some time ago.
  const std::string& current(bool check_now);

 private:
  bool loses_time_to_another_process() const;

  const Stream& stream_;
  std::string card_;
  PinnedMemory<Counter> longest_gap_;
  std::optional<Stopwatch> since_check_;
  std::string finding_;
};

}  // namespace autotune
