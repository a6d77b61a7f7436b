// NVRTC has no option that lists the files it reads, so this process intercepts the C library's fopen. The
// interceptor also skips byte-order marks, which NVRTC cannot read.
#pragma once

#include <string>
#include <vector>

namespace autotune {

/// Notes the files that are opened for reading while it exists. There may be one at a time.
class FileWatch {
 public:
  FileWatch();
  ~FileWatch();
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;

  std::vector<std::string> opened;
  bool has_missed_last = false;  ///< the last file that was asked for does not exist
};

}  // namespace autotune
