// Hashes the files that a compiler reports to have read.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "compile/protocol.hpp"

namespace autotune {

/// Absolute, with the links among its folders resolved. The file keeps its own name.
fs::path real_path(const fs::path& file);

/// Adds each path as a system file if it lies under one of `system_folders`, and else as the user's.
void add_opened_files(OpenedFiles& files, const std::vector<fs::path>& paths,
                      const std::vector<fs::path>& system_folders);

/// The paths at which a new header would shadow one of `files`: the same name, in a folder that comes earlier
/// on the include path. The folder of `source` comes first on that path.
std::vector<fs::path> paths_that_hide(const std::vector<std::string>& files, const fs::path& source,
                                      const std::vector<CompilerOption>& options);

/// Reads each file once, so that all of a command sees the same version of it.
class InputHasher {
 public:
  /// The file's hash, ignoring carriage returns. Empty if the file cannot be read.
  const std::string& hash(const std::string& path) { return look_at(path).hash; }

  /// Hashes what a compiler has read since `started`. Headers that autotune generated are left out, or a new
  /// winner would make its own record stale. Throws InputError if a user's file was edited meanwhile.
  std::shared_ptr<const Inputs> inputs_of(const OpenedFiles& files, fs::file_time_type started);

  /// Whether all the files still have these hashes, and none is hidden by a new one.
  bool is_current(const Inputs& inputs);

 private:
  struct FileSnapshot {
    std::string hash;
    fs::file_time_type modified;
    bool is_generated = false;
  };
  static FileSnapshot read(const std::string& path);
  FileSnapshot& look_at(const std::string& path);
  void require_unchanged(const std::string& path, fs::file_time_type started);

  std::map<std::string, FileSnapshot> seen_;
  std::map<std::string, std::shared_ptr<const Inputs>> by_list_;
};

}  // namespace autotune
