#pragma once

#include <csignal>
#include <map>

namespace autotune {

/// While this object exists, SIGINT, SIGTERM and SIGHUP are recorded instead of ending the process, so that
/// it can shut down cleanly.
class HeldSignals {
 public:
  /// If throw_if_signalled() is not called within `grace_seconds` of a signal, as in a long computation, the
  /// signal ends the process after all. 0 sets no limit.
  explicit HeldSignals(unsigned grace_seconds);
  ~HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  /// Throws Interrupted if one of the signals has arrived.
  static void throw_if_signalled();

 private:
  void take_over(int signal, void (*handler)(int));

  std::map<int, struct sigaction> earlier_actions_;
};

}  // namespace autotune
