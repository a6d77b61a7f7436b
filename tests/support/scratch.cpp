#include "support/scratch.hpp"

#include <cstdlib>
#include <stdexcept>

#include "base/files.hpp"

namespace autotune::testing {

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "autotune-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const fs::path& name, std::string_view content) const {
  write_file(path_ / name, content, Durability::cache);
  return path_ / name;
}

}  // namespace autotune::testing
