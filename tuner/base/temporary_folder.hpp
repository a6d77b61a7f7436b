#pragma once

#include "base/files.hpp"

namespace autotune {

/// A new folder under TMPDIR, which is removed with the object.
class TemporaryFolder {
 public:
  /// Throws MachineError.
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace autotune
