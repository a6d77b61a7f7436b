#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace autotune {

/// An ordinary program, whose output is kept. Unlike a Child it is asked to end, with SIGTERM, so that it can
/// tidy up: when the object goes, which waits for that, or when this process dies.
class Process {
 public:
  /// Looks for the first word on the PATH. One that cannot be started exits 127. If `processor_seconds` is
  /// set, the program and each that it starts are killed once they have used the processor for that long.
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
