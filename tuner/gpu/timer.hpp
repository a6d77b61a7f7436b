#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "gpu/memory.hpp"
#include "gpu/stream.hpp"

namespace autotune {

/// Times launches between pairs of events.
class Timer {
 public:
  Timer(const Stream& stream, const Device& device);

  /// Blocks the stream for as long as it exists. The work that is queued meanwhile then runs back to back, so
  /// no sample includes the time that the host took to queue it. The driver deadlocks if it has to wait for
  /// the stream meanwhile, so queue only a few commands, only kernels that have run before, and only graphs
  /// that are uploaded.
  class Gate {
   public:
    explicit Gate(Timer& timer);
    ~Gate();
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;

   private:
    Timer& timer_;
  };

  /// What an empty kernel takes among others, and what a sample takes beyond its kernels.
  struct Overhead {
    double launch_us;
    double around_launch_us;
    double around_graph_us;
  };

  void evict_l2() const;
  /// Records events around the work that `queue` issues. Returns the host's time for that, in microseconds:
  /// without a Gate, the sample may be too long by up to this much.
  double time(const std::function<void()>& queue);
  /// The intervals since the last call, in microseconds. The stream must be idle.
  std::vector<double> take_samples();
  void discard_samples() { events_used_ = 0; }
  /// Runs the work once to warm it up, and then times it behind a Gate. Discards any earlier samples.
  std::vector<double> gated_samples(int samples, const std::function<void()>& queue);
  /// It is measured at the first call, which discards any earlier samples.
  const Overhead& overhead();
  void forget_overhead() { overhead_.reset(); }

 private:
  CUevent next_event();

  const Stream& stream_;
  DeviceMemory zeros_;
  PinnedMemory<uint32_t> gate_;
  uint32_t gates_opened_ = 0;
  std::vector<Owned<CUevent>> events_;
  size_t events_used_ = 0;
  std::optional<Overhead> overhead_;
};

}  // namespace autotune
