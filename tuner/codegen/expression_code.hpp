// A space's expressions as code in the member functions of its TableOf and LauncherOf. Such a function copies
// the parameters, sizes and device limits that it reads into local variables of type `Checked`, so that an
// expression looks as it does in the space.
#pragma once

#include <string>

#include "space/space.hpp"

namespace autotune::codegen {

/// Code for the expression's value. It converts to `Checked`.
std::string checked_code(const Space& space, const Expression& expression);
/// Code for the expression's value as a double.
std::string real_code(const Space& space, const Expression& expression);
/// Code for a buffer's size in bytes, of type `Checked`.
std::string bytes_code(const Space& space, const Argument& buffer);
/// Code that tests whether the parameters `p` are those of this variant.
std::string is_variant_code(const Space& space, const Config& config);

/// Declares the local variables that `body` reads, from `p`, `size` and `device`.
std::string variable_declarations(const Space& space, const std::string& body,
                                  std::string_view indent = "    ");

/// The end of a member function: its parameters `p`, `size` and `device`, and `body` after its variables.
std::string parameters_and_body(const Space& space, const std::string& body);

/// The local variables have the space's names, which the user's program may also have given to globals.
std::string without_shadow_warnings(const std::string& code);

}  // namespace autotune::codegen
