// Finds where the user's files define or use a macro, without evaluating any `#if`. The results are only
// hints, which the caller must confirm by compiling.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"

namespace autotune {

/// Where and how a source mentions one macro.
struct MacroUse {
  bool is_read =
      false;  ///< its value is used: it stands elsewhere than in #ifdef, #ifndef, #undef or its #define
  std::vector<Location> unguarded_definitions;  ///< outside any `#ifndef` of its name
  std::vector<Location> declarations;           ///< likewise, of a constant with its name
  std::vector<Location> mentions;               ///< all lines with its name
};

/// `name` is the file name to use in locations.
void add_macro_use(MacroUse& use, const std::string& macro, std::string_view text, const std::string& name);
MacroUse find_macro_use(const std::string& macro, const std::set<fs::path>& files);

/// The files, and the user's headers that they name in any `#include`, whatever conditions it stands under.
std::set<fs::path> with_all_named_headers(const std::set<fs::path>& files,
                                          const std::vector<fs::path>& include_dirs);

/// The names that the files define or test as macros.
std::vector<std::string> macros_named_in(const std::set<fs::path>& files);

}  // namespace autotune
