// A kernel that takes macros cannot be instantiated by the launcher. Each of its programs is a small source
// that sets the macros and includes the user's unedited file. The build compiles only its device code, and
// embeds that.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/catalog.hpp"
#include "codegen/namespaces.hpp"

namespace autotune::codegen {

/// One compilation of a kernel that takes macros, which the user's build embeds.
struct MacroProgram {
  std::string stem;  ///< of its files in `tuned/`, such as "blur.2"
  /// The linker symbol of the embedded code. It has a hash of the tuned sources, the macros and the options,
  /// so that neither an outdated build nor another library's program is linked in its place.
  std::string symbol;
  std::vector<size_t> rows;  ///< the rows that use it
};

/// The distinct programs of the table's rows. None unless the kernel takes macros.
std::vector<MacroProgram> macro_programs(const Table& table);

/// A source and an options file for each program, and the `.defines.h`, by name in `tuned/`.
std::map<std::string, std::string> macro_kernel_files(const Table& table, const Namespaces& namespaces,
                                                      const std::vector<std::string>& system_includes);

/// The variable's own name, without its namespaces and template arguments.
std::string plain_name_of_symbol(const Space& space, const Argument& symbol);

}  // namespace autotune::codegen
