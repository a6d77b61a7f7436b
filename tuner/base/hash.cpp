#include "base/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace autotune {

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hash_of_all(const std::vector<std::string>& parts) {
  std::string joined;
  for (const std::string& part : parts) joined.append(std::to_string(part.size())).append(":").append(part);
  return hash_of(joined);
}

}  // namespace autotune
