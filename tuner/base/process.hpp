#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace autotune {

/// Runs another program, and keeps its output. When this object is destroyed or this process dies, the
/// program gets SIGTERM, so that it can clean up; the destructor waits for it. For autotune's own helper
/// programs, which exchange messages with it, see Child.
class Process {
 public:
  /// The exit status of a program that cannot be started, as in a shell.
  static constexpr int cannot_execute = 127;

  /// Looks for the first word on the PATH. If `processor_seconds` is set, the program, and each that it
  /// starts, is killed after using that much CPU time.
  explicit Process(std::vector<std::string> words, std::optional<double> processor_seconds = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The exit status, or 128+N after signal N. Nothing while it runs.
  std::optional<int> status();
  int wait();

  std::string output() const;
  /// The lines that it has written to standard error since the last call.
  std::string take_errors();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  void reap(int options);

  File output_;
  File errors_;
  size_t errors_taken_ = 0;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

}  // namespace autotune
