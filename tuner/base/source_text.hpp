// C++ source as its preprocessor first sees it: no byte-order mark, LF line ends, continued lines joined.
#pragma once

#include <string>
#include <string_view>

namespace autotune {

std::string_view without_byte_order_mark(std::string_view text);

enum class Literals : bool { kept, blanked };

/// Replaces each comment with a blank, and optionally each string and character literal. Line numbers are
/// preserved: line ends that are removed from within a line are put back after it.
std::string without_comments(std::string_view source, Literals literals);

}  // namespace autotune
