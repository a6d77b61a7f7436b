#include "compile/cache.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "compile/diagnostics.hpp"
#include "compile/protocol.hpp"

namespace autotune {

fs::path default_cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value == nullptr ? "" : value);
  };
  if (fs::path own = variable("AUTOTUNE_CACHE_DIR"); !own.empty()) return own;
  if (const fs::path caches = variable("XDG_CACHE_HOME"); !caches.empty()) return caches / "autotune";
  return variable("HOME") / ".cache/autotune";
}

fs::path CompileCache::path_of(const std::string& hash, std::string_view extension) const {
  return folder_ / hash.substr(0, 1) / (hash + std::string(extension));
}

std::shared_ptr<const Binary> CompileCache::find_binary(const std::string& hash) {
  if (auto held = binaries_[hash].lock()) return held;
  auto binary = std::make_shared<const Binary>(Binary{hash, read_file(path_of(hash, ".cubin"))});
  if (hash_of(binary->cubin) != hash) return nullptr;
  binaries_[hash] = binary;
  return binary;
}

std::optional<Compiled> CompileCache::find(const std::string& key) try {
  if (fresh_ ? !stored_.contains(key) : access(path_of(key, ".entry").c_str(), R_OK) != 0)
    return std::nullopt;
  const std::string entry = read_file(path_of(key, ".entry"));
  const std::string body = entry.substr(std::min(key.size(), entry.size()));
  if (!entry.starts_with(hash_of_all({key, body}))) return std::nullopt;

  const CompilerMessage message = decode_compiler_message(body);
  if (const auto* rejected = std::get_if<Rejected>(&message)) return rejection(rejected->log);
  const auto& built = std::get<BuiltElsewhere>(message);
  Compiled compiled{.kernels = built.kernels, .binary = find_binary(built.binary_hash)};
  return compiled.binary ? std::optional(compiled) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

void CompileCache::store(const std::string& key, const Compiled& compiled) try {
  CompilerMessage message = Rejected{compiled.log};
  if (const auto& binary = compiled.binary) {
    message = BuiltElsewhere{binary->hash, compiled.kernels};
    if (binaries_[binary->hash].expired())
      write_file(path_of(binary->hash, ".cubin"), binary->cubin, Durability::cache);
    binaries_[binary->hash] = binary;
  }
  const std::string body = encode(message);
  write_file(path_of(key, ".entry"), hash_of_all({key, body}) + body, Durability::cache);
  if (fresh_) stored_.insert(key);
} catch (const Error&) {
  return;
}

}  // namespace autotune
