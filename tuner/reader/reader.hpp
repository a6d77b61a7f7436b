#pragma once

#include <string>
#include <vector>

#include "space/space.hpp"

namespace autotune {

/// A space with Space::unsupported is refused, unless it is read for counting.
enum class ReadFor : uint8_t { running, counting };

/// Reads a space in YAML or T1, and checks that the files it names exist. Throws InputError.
SpaceFile read_space(const fs::path& path, ReadFor purpose = ReadFor::running);

/// Translates a T1 file into the YAML that read_space() would read for it. Throws InputError.
std::string import_t1(const fs::path& path);

/// Reads each file, and each space in each folder, in name order. Two spaces with one name are refused.
std::vector<SpaceFile> read_spaces(const std::vector<std::string>& files_and_folders,
                                   ReadFor purpose = ReadFor::running);

/// Reads a SpaceFile::definition as if it were the file `path`, touching no file.
SpaceFile read_definition(const std::string& definition, const fs::path& path);

}  // namespace autotune
