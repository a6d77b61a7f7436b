// Compiled code on disk, keyed on content. Plain files that are renamed into place, each with a checksum.
// SQLite was rejected because home folders are often shared by many machines.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/files.hpp"
#include "compile/inputs.hpp"

namespace autotune {

/// $AUTOTUNE_CACHE_DIR, or `autotune` in the user's cache folder.
fs::path default_cache_folder();

/// A missing, damaged or unwritable entry only costs a compile. Once the cache exceeds $AUTOTUNE_CACHE_MIB,
/// or 1 GiB, the least recently used entries are removed.
class CompileCache {
 public:
  /// With `fresh`, only what this object stored is found.
  CompileCache(fs::path folder, bool fresh) : folder_(std::move(folder)), fresh_(fresh) {}

  /// Nothing if any file that the compiler read for it has changed since.
  std::optional<Compiled> find(const std::string& key, InputHasher& hasher);
  /// `compiled.inputs` must not be null.
  void store(const std::string& key, const Compiled& compiled);

 private:
  fs::path path_of(const std::string& hash, std::string_view extension) const;
  void write(const std::string& hash, std::string_view extension, const std::string& content) const;
  void write_checked(const std::string& key, std::string_view extension,
                     const CompilerMessage& message) const;
  CompilerMessage read_checked(const std::string& key, std::string_view extension) const;
  std::shared_ptr<const Binary> find_binary(const std::string& hash);
  std::shared_ptr<const Inputs> find_current_inputs(const std::string& hash, InputHasher& hasher);

  fs::path folder_;
  bool fresh_;
  std::set<std::string> stored_;
  std::map<std::string, std::weak_ptr<const Binary>> binaries_;
  std::map<std::string, std::shared_ptr<const Inputs>> inputs_;  ///< null for those that have changed
};

}  // namespace autotune
