#pragma once

#include <optional>
#include <string>

#include "base/stopwatch.hpp"
#include "gpu/memory.hpp"
#include "gpu/stream.hpp"

namespace autotune {

/// Notices throttling, and other processes at work on the GPU. The driver's list of processes was rejected:
/// it is unreliable in containers, and a process that only holds a context disturbs nothing.
class DisturbanceWatch {
 public:
  DisturbanceWatch(const Stream& stream, std::string card)
      : stream_(stream), card_(std::move(card)), longest_gap_(1) {}

  /// What was wrong at the last look, or nothing. Looks again if asked to, or if that was some time ago.
  const std::string& current(bool look_now);

 private:
  bool loses_time_to_another_process() const;

  const Stream& stream_;
  std::string card_;
  PinnedMemory<Counter> longest_gap_;
  std::optional<Stopwatch> since_look_;
  std::string finding_;
};

}  // namespace autotune
