#include "compile/nvrtc_files.hpp"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string_view>

#include "base/source_text.hpp"

namespace autotune {
namespace {

FileWatch* active_watch = nullptr;

FILE* open_and_note(const char* path, const char* mode) {
  static const auto real_fopen = reinterpret_cast<decltype(&fopen)>(dlsym(RTLD_NEXT, "fopen"));
  FILE* file = real_fopen(path, mode);
  const std::string_view name = path;
  // The precompiled header is opened through /proc.
  if (active_watch == nullptr || mode[0] != 'r' || name.starts_with("/proc/") || name.starts_with("/sys/"))
    return file;
  active_watch->has_missed_last = file == nullptr;
  struct stat about{};
  if (file == nullptr || fstat(fileno(file), &about) != 0 || !S_ISREG(about.st_mode)) return file;
  active_watch->opened.emplace_back(name);
  std::array<char, 3> start{};
  if (pread(fileno(file), start.data(), start.size(), 0) == std::ssize(start) &&
      without_byte_order_mark({start.data(), start.size()}).empty())
    std::fseek(file, start.size(), SEEK_SET);
  return file;
}

}  // namespace

FileWatch::FileWatch() { active_watch = this; }

FileWatch::~FileWatch() { active_watch = nullptr; }

}  // namespace autotune

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones
FILE* fopen(const char* path, const char* mode) { return autotune::open_and_note(path, mode); }

FILE* fopen64(const char* path, const char* mode) { return autotune::open_and_note(path, mode); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
