#include "base/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>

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

std::string hash_of_file(const std::filesystem::path& path) {
  namespace mapping = boost::interprocess;
  if (std::filesystem::is_empty(path)) return hash_of({});
  const mapping::mapped_region region(mapping::file_mapping(path.c_str(), mapping::read_only),
                                      mapping::read_only);
  return hash_of({static_cast<const char*>(region.get_address()), region.get_size()});
}

}  // namespace autotune
