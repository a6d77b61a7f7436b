#pragma once

#include <csignal>
#include <map>

namespace autotune {

/// While it exists, SIGINT, SIGTERM and SIGHUP are only noted, so that the program can end in order.
class HeldSignals {
 public:
  /// A signal that is not picked up within `grace_seconds`, in a long computation say, ends the process after
  /// all. With 0 it waits for ever.
  explicit HeldSignals(unsigned grace_seconds);
  ~HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  /// Throws Interrupted if one has come.
  static void pick_up();

 private:
  void take_over(int signal, void (*handler)(int));

  std::map<int, struct sigaction> earlier_actions_;
};

}  // namespace autotune
