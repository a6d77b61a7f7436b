#include "base/temporary_folder.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>

#include "base/error.hpp"

namespace autotune {

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error)
    throw MachineError(fmt::format("no folder for temporary files: {}; set TMPDIR", error.message()));
  std::string name = fs::absolute(parent / "autotune-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr)
    throw MachineError(fmt::format("cannot create {}: {}; set TMPDIR", name, std::strerror(errno)));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace autotune
