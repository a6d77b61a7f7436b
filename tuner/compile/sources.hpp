#pragma once

#include <map>
#include <string>

#include "compile/inputs.hpp"
#include "compile/program.hpp"
#include "space/space.hpp"

namespace autotune {

/// Writes a space's programs, for one GPU and either compiler.
class Sources {
 public:
  /// `space` must outlive the object. Throws InputError if its options name another GPU's architecture.
  Sources(const Space& space, Device device, Config default_config, InputHasher& hasher);

  /// Has a kernel for each step, and then a variable for each symbol.
  Program variant(const Config& config, const Toolkit& toolkit) const;
  /// The program of the reference or of a set-up kernel.
  Program helper(const Helper& helper, const Toolkit& toolkit) const;
  /// For an argument whose fill is generated.
  /// `source` is from fill_source() or mask_source().
  Program generator(const std::string& source, const Toolkit& toolkit) const;
  /// A kernel that does nothing, which shows whether the compiler works at all.
  Program empty(const Toolkit& toolkit) const;

  /// The system headers that are included before the macros, for a kernel that takes macros.
  const std::vector<std::string>& system_headers(const fs::path& source, Compiler compiler) const;
  /// The folders of the user's own headers.
  const std::vector<fs::path>& include_dirs() const { return include_dirs_; }

 private:
  struct SourceFile {
    fs::path path;  ///< absolute
    std::string hash;
    bool has_includes = false;
    std::map<Compiler, std::vector<std::string>> system_headers{};
  };
  void add_source(const fs::path& source, InputHasher& hasher);
  Unit bare_unit(const Toolkit& toolkit) const;
  Program program_of(const fs::path& source, const std::vector<Step>& steps, bool has_symbols,
                     const Config& config, int cap, const Toolkit& toolkit) const;

  const Space& space_;
  Device device_;
  Config default_;
  std::vector<CompilerOption> options_;
  std::vector<fs::path> include_dirs_;
  std::map<fs::path, SourceFile> sources_;
};

/// Throws InputError unless the compiler knows the device's architecture.
void check_architecture(const Toolkit& toolkit, const Device& device);

}  // namespace autotune
