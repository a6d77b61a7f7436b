// Child processes that exchange messages with this one. Compiling and GPU work use processes, because threads
// contend inside NVRTC, cannot be killed at a deadline, and share a CUDA context that one bad kernel ruins.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/signals.hpp"

namespace autotune {

/// Runs the handlers of all children, on the calling thread. While it exists, SIGINT, SIGTERM and SIGHUP make
/// wait() throw Interrupted.
class EventLoop {
 public:
  /// `grace_seconds` is as for HeldSignals.
  explicit EventLoop(unsigned grace_seconds = 3);
  ~EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;

  /// Waits up to `seconds` for something to happen, and handles all that is ready.
  void wait(double seconds = 0.1);
  /// Keeps handling events until this much time has passed.
  void pause(double seconds);

 private:
  friend class Child;
  struct State;
  HeldSignals signals_;
  std::unique_ptr<State> state_;
};

/// How a child process ended.
struct Ending {
  bool timed_out = false;
  bool was_idle = false;  ///< it used little CPU time before its deadline, as when it is stopped
  int signal = 0;
  int exit_status = 0;

  /// "was killed by signal 11 (Segmentation fault)".
  std::string text() const;
};

/// The child is killed and reaped with the object, which its own handlers may destroy.
class Child {
 public:
  struct Handlers {
    std::function<void(const std::string&)> message;
    std::function<void(const Ending&)> ended;
  };

  /// Starts a helper_program().
  Child(EventLoop& loop, const std::string& program, const std::vector<std::string>& arguments,
        Handlers handlers);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void send(const std::string& message);
  /// Ends the child unless it sends a message within this time.
  void expect_message_within(double seconds);
  /// The end of what it has written to standard output and error since the last call.
  std::string take_output();

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace autotune
