#include "compile/cache.hpp"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "compile/diagnostics.hpp"
#include "compile/protocol.hpp"

namespace autotune {

namespace {

constexpr uintmax_t cache_buckets = 16;  // the first digit of a hash

uintmax_t bucket_bytes() {
  const uintmax_t mebibytes = std::strtoull(environment_variable("AUTOTUNE_CACHE_MIB").c_str(), nullptr, 10);
  return ((mebibytes > 0 ? mebibytes : 1024) << 20) / cache_buckets;
}

uintmax_t on_disk(uintmax_t bytes) { return (bytes / 4096 + 1) * 4096; }

/// Errors are ignored, since another process may be removing the same files.
void trim_bucket(const fs::path& bucket) {
  std::error_code ignored;
  std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(bucket, ignored))
    newest_first.emplace(entry.last_write_time(ignored), entry);
  uintmax_t kept = 0;
  for (const auto& [time, entry] : newest_first) {
    kept += on_disk(entry.is_regular_file(ignored) ? entry.file_size(ignored) : 0);
    if (kept > bucket_bytes() * 3 / 4 && time != newest_first.begin()->first)
      fs::remove_all(entry.path(), ignored);
  }
}

std::string read_and_mark_used(const fs::path& path) {
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return read_file(path);
}

}  // namespace

fs::path default_cache_folder() {
  if (std::string own = environment_variable("AUTOTUNE_CACHE_DIR"); !own.empty()) return own;
  if (const fs::path caches = environment_variable("XDG_CACHE_HOME"); !caches.empty())
    return caches / "autotune";
  const passwd* user = getpwuid(getuid());
  const std::string home = environment_variable("HOME");  // a service may have none
  return fs::path(home.empty() && user != nullptr ? user->pw_dir : home) / ".cache/autotune";
}

fs::path CompileCache::path_of(const std::string& hash, std::string_view extension) const {
  return fs::absolute(folder_) / hash.substr(0, 1) / (hash + std::string(extension));
}

void CompileCache::write(const std::string& hash, std::string_view extension,
                         const std::string& content) const {
  write_file(path_of(hash, extension), content, Durability::cache);
  // Trim a bucket at random, on average once for each thirtieth of its size limit that is added. The key's
  // hash is the random number, so processes need not share a counter.
  if (std::stoull(hash.substr(1, 12), nullptr, 16) % (bucket_bytes() / 30) < on_disk(content.size()))
    trim_bucket(path_of(hash, extension).parent_path());
}

std::shared_ptr<const Binary> CompileCache::find_binary(const std::string& hash) {
  if (auto held = binaries_[hash].lock()) return held;
  auto binary = std::make_shared<const Binary>(Binary{hash, read_and_mark_used(path_of(hash, ".cubin"))});
  if (hash_of(binary->cubin) != hash) return nullptr;
  binaries_[hash] = binary;
  return binary;
}

void CompileCache::write_checked(const std::string& key, std::string_view extension,
                                 const CompilerMessage& message) const {
  const std::string body = encode(message);
  write(key, extension, hash_of_all({key, body}) + body);
}

CompilerMessage CompileCache::read_checked(const std::string& key, std::string_view extension) const {
  const std::string content = read_and_mark_used(path_of(key, extension));
  const std::string body = content.substr(std::min(key.size(), content.size()));
  if (!content.starts_with(hash_of_all({key, body}))) throw InputError("a damaged entry");
  return decode_compiler_message(body);
}

std::shared_ptr<const Inputs> CompileCache::find_current_inputs(const std::string& hash,
                                                                InputHasher& hasher) {
  if (const auto known = inputs_.find(hash); known != inputs_.end()) return known->second;
  auto inputs = std::make_shared<const Inputs>(std::get<Inputs>(read_checked(hash, ".inputs")));
  return inputs_[hash] = hasher.is_current(*inputs) ? inputs : nullptr;
}

std::optional<Compiled> CompileCache::find(const std::string& key, InputHasher& hasher) try {
  if (fresh_ ? !stored_.contains(key) : access(path_of(key, ".entry").c_str(), R_OK) != 0)
    return std::nullopt;
  const auto entry = std::get<CacheEntry>(read_checked(key, ".entry"));
  Compiled compiled = entry.binary_hash.empty() ? rejection(entry.log)
                                                : Compiled{.kernels = entry.kernels, .cost = entry.cost};
  compiled.inputs = find_current_inputs(entry.inputs_hash, hasher);
  if (compiled.inputs && compiled.is_ok()) compiled.binary = find_binary(entry.binary_hash);
  return compiled.inputs && (compiled.binary || !compiled.is_ok()) ? std::optional(compiled) : std::nullopt;
} catch (const std::exception&) {  // it is damaged, or another build of autotune wrote it
  return std::nullopt;
}

void CompileCache::store(const std::string& key, const Compiled& compiled) try {
  const auto& binary = compiled.binary;
  if (binary) {
    if (binaries_[binary->hash].expired()) write(binary->hash, ".cubin", binary->cubin);
    binaries_[binary->hash] = binary;
  }
  if (!std::exchange(inputs_[compiled.inputs->hash], compiled.inputs))
    write_checked(compiled.inputs->hash, ".inputs", *compiled.inputs);
  write_checked(key, ".entry",
                CacheEntry{binary ? binary->hash : "", compiled.log, compiled.kernels, compiled.inputs->hash,
                           compiled.cost});
  if (fresh_) stored_.insert(key);
} catch (const Error&) {
  return;
}

}  // namespace autotune
