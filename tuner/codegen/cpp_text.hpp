// Escapes users' names and texts, so that they are safe in generated C++.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace autotune::codegen {

/// generated_notice, for a shell script or a Makefile.
std::string generated_script_notice();

/// Why this name cannot be declared in generated code, such as "is a C++ keyword"; empty if it can.
std::string_view unusable_because(std::string_view name);

/// A usable identifier close to the text and not in `taken`: `float_` for "float", `ops_Sum` for "ops::Sum".
std::string identifier_for(std::string_view text, const std::set<std::string>& taken = {});

std::string string_literal(std::string_view text);

/// The text on one line, safe after `//`.
std::string comment_text(std::string_view text);

std::string in_namespace(std::string_view name, std::string_view code);

/// Undefines these macros before the code, and restores them after it.
std::string shielded_from(const std::set<std::string>& macros, const std::string& code);

}  // namespace autotune::codegen
