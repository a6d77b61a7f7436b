// C++ source as its preprocessor first sees it: no byte-order mark, LF line ends, continued lines joined.
#pragma once

#include <string>
#include <string_view>

namespace autotune {

std::string_view without_byte_order_mark(std::string_view text);

enum class Literals : bool { kept, blanked };

/// With a blank for each comment, and if so wished for each string and character literal. Each line that
/// remains keeps its number, because the line ends taken out of it follow it.
std::string without_comments(std::string_view source, Literals literals);

}  // namespace autotune
