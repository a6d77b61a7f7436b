// Compiled code on disk, keyed on content. Plain files that are renamed into place, each with a checksum.
// SQLite was rejected because home folders are often shared by many machines.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/files.hpp"
#include "compile/program.hpp"

namespace autotune {

/// $AUTOTUNE_CACHE_DIR, or `autotune` in the user's cache folder.
fs::path default_cache_folder();

/// Where a cache keeps what has this hash. What has not been used for longest makes room, once the cache has
/// outgrown $AUTOTUNE_CACHE_MIB, or 1 GiB.
fs::path cache_path(const fs::path& folder, const std::string& hash, std::string_view extension);

/// A missing, damaged or unwritable entry only costs a compile.
class CompileCache {
 public:
  /// With `fresh`, only what this object stored is found.
  CompileCache(fs::path folder, bool fresh) : folder_(std::move(folder)), fresh_(fresh) {}

  std::optional<Compiled> find(const std::string& key);
  void store(const std::string& key, const Compiled& compiled);

 private:
  fs::path path_of(const std::string& hash, std::string_view extension) const {
    return cache_path(folder_, hash, extension);
  }
  void write(const std::string& hash, std::string_view extension, const std::string& content) const;
  std::shared_ptr<const Binary> find_binary(const std::string& hash);

  fs::path folder_;
  bool fresh_;
  std::set<std::string> stored_;
  std::map<std::string, std::weak_ptr<const Binary>> binaries_;
};

}  // namespace autotune
