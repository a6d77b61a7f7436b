#include "store/trial_files.hpp"

#include <fmt/core.h>

#include <fstream>

#include "base/error.hpp"
#include "store/sqlite.hpp"

namespace autotune {
namespace {

constexpr const char* trials_extension = ".sqlite";

/// Does not hold the file in memory. The copy is writable, even if the original is not.
void copy_large_file(const fs::path& from, const fs::path& to) {
  if (fs::is_directory(from) || !std::ifstream(from))
    throw InputError({from.string()}, "cannot be read; check that it is a readable file");
  std::error_code error;
  fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
  if (!error)
    fs::permissions(to, fs::perms::owner_read | fs::perms::owner_write, fs::perm_options::add, error);
  if (error) throw MachineError(fmt::format("cannot write {}: {}", to.string(), error.message()));
}

}  // namespace

fs::path trials_folder(const fs::path& out) {
  write_file(out / "trials/.gitignore", "*\n", Durability::cache);
  return out / "trials";
}

fs::path trial_file(const fs::path& out, const std::string& card) {
  return out / "trials" / (card + trials_extension);
}

std::map<std::string, fs::path> trial_files(const fs::path& out) {
  std::map<std::string, fs::path> files;
  if (!fs::is_directory(out / "trials")) return files;
  for (const fs::path& path : fs::directory_iterator(out / "trials")) {
    if (path.extension() == trials_extension) files[path.stem().string()] = path;
  }
  return files;
}

void copy_trial_file(const fs::path& from, const fs::path& to) {
  copy_large_file(from, to);
  if (fs::exists(write_ahead_log(from))) copy_large_file(write_ahead_log(from), write_ahead_log(to));
}

FileLock lock_card(const fs::path& out, const std::string& card, const CardWait& while_waiting) {
  return FileLock(trials_folder(out) / (card + ".lock"), [&] { while_waiting(card); });
}

}  // namespace autotune
