#pragma once

#include <string_view>

#include "base/temporary_folder.hpp"

namespace autotune::testing {

class Scratch : public TemporaryFolder {
 public:
  fs::path operator/(const fs::path& name) const { return path() / name; }
  /// Writes a file, with the folders above it, and returns its path.
  fs::path write(const fs::path& name, std::string_view content) const {
    write_file(*this / name, content, Durability::cache);
    return *this / name;
  }
};

}  // namespace autotune::testing
