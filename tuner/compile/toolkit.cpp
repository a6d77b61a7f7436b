#include "compile/toolkit.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <regex>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/process.hpp"

namespace autotune {
namespace {

/// Throws MachineError with the first line of the program's output if it fails.
std::string output_of(const std::string& program, const std::string& option) {
  Process process({program, option});
  if (process.wait() == 0) return process.output();
  const std::string printed = process.take_errors() + process.output();
  throw MachineError(printed.substr(0, printed.find('\n')));
}

Toolkit describe_nvcc(const std::string& path) try {
  if (path.empty() && std::getenv("CUDACXX") != nullptr)
    return {.compiler = Compiler::nvcc, .problem = "CUDACXX is set to nothing"};
  if (path.empty())
    return {.compiler = Compiler::nvcc,
            .problem = "no nvcc was found; put it on the PATH, or set CUDA_HOME or CUDACXX"};
  const std::string about = output_of(path, "--version");
  std::smatch version;
  if (!std::regex_search(about, version, std::regex(R"(, V([\d.]+))")))
    throw MachineError("it prints no version");
  Toolkit nvcc{Compiler::nvcc, version[1], path};
  const std::string listed = output_of(path, "--list-gpu-arch");
  const std::regex number(R"(\d+)");
  for (std::sregex_iterator match(listed.begin(), listed.end(), number), end; match != end; ++match)
    nvcc.architectures.push_back(std::stoi(match->str()));
  std::ranges::sort(nvcc.architectures);
  return nvcc;
} catch (const MachineError& error) {
  return {.compiler = Compiler::nvcc,
          .path = path,
          .problem = fmt::format("'{}' cannot be run as nvcc ({})", path, error.what())};
}

std::string nvcc_path(const fs::path& of_the_build) {
  if (const char* chosen = std::getenv("CUDACXX")) return chosen;
  std::vector<fs::path> candidates{of_the_build};
  for (const fs::path& root : toolkit_roots()) candidates.push_back(root / "bin/nvcc");
  const auto found =
      std::ranges::find_if(candidates, [](const fs::path& path) { return access(path.c_str(), X_OK) == 0; });
  return found == candidates.end() ? "" : found->string();
}

}  // namespace

std::vector<fs::path> toolkit_roots() {
  std::vector<fs::path> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const std::string root = environment_variable(variable); !root.empty())
      roots.push_back(fs::absolute(root));
  }
  for (const fs::path& nvcc : programs_on_path("nvcc"))
    roots.push_back(fs::canonical(nvcc).parent_path().parent_path());
  roots.insert(roots.end(), {"/usr/local/cuda", AUTOTUNE_BUILD_TOOLKIT});
  return roots;
}

const Toolkit& find_nvcc(const fs::path& of_the_build) {
  static std::map<fs::path, Toolkit> found;
  const auto [entry, is_new] = found.try_emplace(of_the_build);
  if (is_new) entry->second = describe_nvcc(nvcc_path(of_the_build));
  return entry->second;
}

fs::path find_toolkit_program(const std::string& name) {
  if (const std::vector<fs::path> found = programs_on_path(name); !found.empty()) return found.front();
  const fs::path program = toolkit_roots().front() / "bin" / name;
  return access(program.c_str(), X_OK) == 0 ? program : fs::path();
}

}  // namespace autotune
