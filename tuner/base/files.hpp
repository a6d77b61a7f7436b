#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace autotune {

namespace fs = std::filesystem;

/// The file's bytes. Throws InputError if it cannot be read.
std::string read_file(const fs::path& path);

/// Likewise, or empty if there is no such file.
std::string read_file_if_any(const fs::path& path);

/// Like read_file(), without carriage returns, so that line ends make no difference.
std::string read_text_file(const fs::path& path);

/// Whether the path is the folder or lies below it, going by their names alone.
bool is_under(const fs::path& path, const fs::path& folder);

enum class Durability {
  synced,  ///< survives a power cut
  cache    ///< faster; for what can be rebuilt
};

/// Replaces the file atomically, creating the folders above it. A file that already has this content is left
/// untouched, so that nothing rebuilds. Returns whether it changed. Throws MachineError.
bool write_file(const fs::path& path, std::string_view content, Durability durability = Durability::synced);

/// An exclusive advisory lock on a folder, or on a file that is created if need be. It ends with the object
/// or the process.
class FileLock {
 public:
  /// `while_waiting` is called repeatedly while another process holds the lock, and may throw.
  explicit FileLock(const fs::path& path, const std::function<void()>& while_waiting = {});
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace autotune
