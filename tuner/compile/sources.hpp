#pragma once

#include <string>

#include "compile/includes.hpp"
#include "compile/program.hpp"
#include "space/space.hpp"

namespace autotune {

/// Writes a space's programs, for one architecture.
class Sources {
 public:
  /// `space` must outlive the object.
  Sources(const Space& space, Device device, Config default_config);

  /// Has a kernel for each step, and then a variable for each symbol.
  Program variant(const Config& config) const;
  /// Likewise for the reference or a set-up.
  Program helper(const Helper& helper) const;
  /// For an argument whose fill is generated.
  Program fill(const Argument& argument) const;

  SourceFiles& files() { return files_; }

 private:
  Program program_of(const fs::path& source, const std::vector<Step>& steps, bool has_symbols,
                     const std::string& first_lines, const Config& config) const;

  const Space& space_;
  Device device_;
  Config default_;
  SourceFiles files_;
  std::string files_hash_;
  std::map<fs::path, fs::path> homes_;  ///< the folder in which the compiler finds each source
  std::map<fs::path, std::string> system_preludes_;
  std::map<std::string, std::string> headers_;
  std::string architecture_option_;
  std::vector<std::string> options_;
};

/// All that the space's kernels may include.
SourceFiles scan_sources(const Space& space);

/// Throws InputError unless the toolkit can compile for the device.
void check_architecture(const Toolkit& toolkit, const Device& device);

}  // namespace autotune
