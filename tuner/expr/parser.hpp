#pragma once

#include <string_view>

#include "expr/term.hpp"

namespace autotune {

/// Parses an expression, leaving its names unbound. Where C++ and Python would read a text differently, it
/// is refused. Throws InputError without a location.
Term parse_syntax(std::string_view text);

/// Whether expressions give this name a meaning of their own.
bool is_expression_word(std::string_view name);

}  // namespace autotune
