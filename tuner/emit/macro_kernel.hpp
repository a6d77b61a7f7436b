// A kernel that takes macros cannot be instantiated by the launcher: each program is a source file of its
// own.
#pragma once

#include <map>
#include <string>

#include "emit/catalog.hpp"

namespace autotune::codegen {

/// Whether the path can stand in an `#include`.
bool can_be_included(const fs::path& path);

/// The function that gives the address of this row's kernel. Its name holds a hash of the macros' values, so
/// that an object file built with other values does not link.
std::string program_function(const Space& space, const TableRow& row);

/// A source for each distinct program, and the `.defines.h`, by name in `tuned/`.
std::map<std::string, std::string> macro_kernel_files(const Table& table,
                                                      const std::set<std::string>& system_includes);

/// The text of detail/macro_prelude.cuh, which each program includes.
std::string macro_prelude();

}  // namespace autotune::codegen
