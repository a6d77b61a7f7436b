#include "base/environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace autotune {

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path program_path() { return fs::read_symlink("/proc/self/exe"); }

fs::path helper_program(const std::string& name) {
  const fs::path folder = program_path().parent_path();
  const fs::path beside = folder / name;
  const fs::path installed = folder.parent_path() / "libexec/autotune" / name;
  std::error_code ignored;
  return !fs::exists(beside, ignored) && fs::exists(installed, ignored) ? installed : beside;
}

std::vector<fs::path> programs_on_path(const std::string& name) {
  std::vector<fs::path> programs;
  std::istringstream folders(environment_variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path program = fs::path(folder) / name;
    if (!folder.empty() && access(program.c_str(), X_OK) == 0) programs.push_back(program);
  }
  return programs;
}

}  // namespace autotune
