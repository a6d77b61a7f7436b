#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace autotune {

/// An error that ends the command. A bad variant is never one of these: it is an Outcome with a status.
class Error : public std::runtime_error {
 public:
  Error(int exit_status, const std::string& message) : runtime_error(message), exit_status_(exit_status) {}
  int exit_status() const { return exit_status_; }

 private:
  int exit_status_;
};

/// The command ran to its end with a negative result, such as that no variant is correct.
struct AnswerIsNo : Error {
  explicit AnswerIsNo(const std::string& message) : Error(1, message) {}
};

/// A place in a user's file. Lines count from 1; 0 means the file as a whole.
struct Location {
  std::string file;
  int line = 0;

  std::string text() const { return line > 0 ? file + ":" + std::to_string(line) : file; }
};

/// Bad input or usage. The message gives the cause, then the remedy.
struct InputError : Error {
  explicit InputError(const std::string& message) : Error(2, message) {}
  InputError(const Location& where, const std::string& message)
      : Error(2, where.text() + ": " + message), location_(where) {}

  /// For a caller that names the file itself: the message, without its location if that is just this file.
  std::string message_within(const std::string& file) const {
    const bool names_only_the_file = location_ && location_->text() == file;
    return std::string(what()).substr(names_only_the_file ? file.size() + 2 : 0);
  }

 private:
  std::optional<Location> location_;
};

/// A problem of this machine, such as no GPU, an old driver or a full disk.
struct MachineError : Error {
  explicit MachineError(const std::string& message) : Error(3, message) {}
};

/// Thrown when a signal such as Ctrl-C asks the program to stop.
struct Interrupted : Error {
  explicit Interrupted(int signal) : Error(128 + signal, "interrupted; finished trials are kept") {}
};

}  // namespace autotune
