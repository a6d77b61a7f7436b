// How the user's own build compiles a source, as its compile_commands.json says.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"
#include "space/compiler_option.hpp"

namespace autotune {

/// The nvcc and the options with which the user's own build compiles the kernel, from compile_commands.json
/// or from a record.
struct BuildSettings {
  /// The options that affect device code, with absolute paths. Those for host code and the linker are left
  /// out.
  std::vector<CompilerOption> options;
  fs::path nvcc;  ///< empty if it is not known

  // The same options as a record stores them: without the checkout's path, or anything else that differs
  // between machines.
  std::vector<std::string> recorded_options;
  std::vector<std::string> recorded_folders;  ///< options that name a folder or a file
};

/// A compilation database, and which of its entries count.
struct CompileCommands {
  fs::path file;
  std::string cmake_target{};  ///< if set, only the entries that build this TARGET, or TARGET/CONFIGURATION
  Location where{};            ///< of the key that names the file, if a space does
};

struct Space;

/// Gives the space the settings with which the build compiles its source. A header has no compile command, so
/// it gets that of a CUDA source that includes it, or else of the source in the nearest folder. Options that
/// autotune itself has added to the build are ignored. Throws InputError.
void use_compile_commands(Space& space, const CompileCommands& commands);

/// Gives the space the settings with which a record of it was made.
void use_recorded_settings(Space& space, const std::vector<std::string>& options,
                           const std::vector<std::string>& folders);

}  // namespace autotune
