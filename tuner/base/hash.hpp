#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace autotune {

/// 128 bits of XXH3, as 32 hexadecimal digits.
std::string hash_of(std::string_view bytes);

/// A hash of several texts in which their boundaries count.
std::string hash_of_all(const std::vector<std::string>& parts);

/// hash_of the file's bytes, without holding them in memory.
std::string hash_of_file(const std::filesystem::path& path);

}  // namespace autotune
