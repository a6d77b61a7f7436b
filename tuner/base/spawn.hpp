// The one place that starts a child process. Process and Child are built on it.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace autotune {

/// The program does not exist, or is not executable.
struct CannotExecute : MachineError {
  using MachineError::MachineError;
};

struct SpawnOptions {
  struct Descriptor {
    int in_parent;
    int in_child;
  };

  std::vector<Descriptor> descriptors;  ///< duplicated in this order
  /// In its own process group, it does not get the terminal's Ctrl-C, and can be killed with its children.
  bool has_own_group = false;
  bool ends_with_parent = false;  ///< it gets SIGTERM when the calling thread ends
  /// The program, and each that it starts, is killed after using this much CPU time.
  std::optional<double> processor_seconds{};
};

/// Looks for the first word on the PATH, unless it has a slash. The caller must wait for the child. Throws
/// CannotExecute, or MachineError if no process can be created.
pid_t spawn(std::vector<std::string> words, const SpawnOptions& options);

}  // namespace autotune
