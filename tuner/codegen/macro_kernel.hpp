// A kernel that takes macros cannot be instantiated by the launcher. Each of its programs is a small source
// that sets the macros and includes the user's unedited file. The build compiles only its device code, and
// embeds that.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/catalog.hpp"

namespace autotune::codegen {

struct MacroProgram {
  std::string stem;  ///< of its files in `tuned/`, such as "blur.2"
  /// Of the embedded code. It holds a hash of the macros' values and the options, so that code which was
  /// built with others does not link.
  std::string symbol;
  std::vector<size_t> rows;  ///< that run it
};

/// The distinct programs of the table's rows. None unless the kernel takes macros.
std::vector<MacroProgram> macro_programs(const Table& table);

/// A source and an options file for each program, and the `.defines.h`, by name in `tuned/`.
std::map<std::string, std::string> macro_kernel_files(const Table& table,
                                                      const std::vector<std::string>& system_includes);

/// The variable's own name, without its namespaces and template arguments.
std::string plain_name_of_symbol(const Space& space, const Argument& symbol);

}  // namespace autotune::codegen
