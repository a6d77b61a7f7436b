#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

#include "base/error.hpp"

namespace autotune {
namespace {

MachineError write_failure(const fs::path& path, int error) {
  return MachineError(fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

void create_parents(const fs::path& path) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) throw write_failure(path, error.value());
}

bool has_content(const fs::path& path, std::string_view content) {
  std::error_code error;
  return fs::file_size(path, error) == content.size() && !error && read_file(path) == content;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const Location where{path.string()};
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw InputError(where, "is a folder; name a file");
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(where, fmt::format("cannot be read: {}", std::strerror(errno)));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

std::string read_file_if_any(const fs::path& path) { return fs::exists(path) ? read_file(path) : ""; }

std::string read_text_file(const fs::path& path) {
  std::string text = read_file(path);
  std::erase(text, '\r');
  return text;
}

bool is_under(const fs::path& path, const fs::path& folder) {
  return (path / "").string().starts_with((folder / "").string());
}

bool write_file(const fs::path& path, std::string_view content, Durability durability) {
  if (has_content(path, content)) return false;
  create_parents(path);
  // A random name, since machines that share a folder can have equal process ids.
  const fs::path draft = path.parent_path() / fmt::format(".{:08x}.tmp", std::random_device{}());
  std::FILE* file = std::fopen(draft.c_str(), "wxe");
  if (file == nullptr) throw write_failure(path, errno);
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                       std::fflush(file) == 0 &&
                       (durability == Durability::cache || fsync(fileno(file)) == 0);
  if (std::fclose(file) != 0 || !written || std::rename(draft.c_str(), path.c_str()) != 0) {
    const int error = errno;
    unlink(draft.c_str());
    throw write_failure(path, error);
  }
  return true;
}

FileLock::FileLock(const fs::path& path, const std::function<void()>& while_waiting) {
  create_parents(path);
  descriptor_ = open(path.c_str(), O_CLOEXEC | (fs::is_directory(path) ? O_RDONLY : O_RDWR | O_CREAT), 0666);
  if (descriptor_ < 0) throw write_failure(path, errno);
  try {
    while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK && errno != EINTR) throw write_failure(path, errno);
      if (while_waiting) while_waiting();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace autotune
