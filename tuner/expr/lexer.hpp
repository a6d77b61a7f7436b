#pragma once

#include <string_view>
#include <vector>

#include "expr/term.hpp"

namespace autotune {

struct Token {
  enum class Kind : uint8_t { number, name, quoted, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;  ///< points into the source; with its quotes
};

/// Cuts C++-like text into tokens, the last of which is `end`. A name includes any `::` and `.` within it.
/// Whatever is nothing else is a symbol.
std::vector<Token> tokenize(std::string_view text);

/// Reads `42`, `0x2a`, `1_000`, `1e6` or `0.5f`. Throws InputError without a location.
Term parse_number(std::string_view text);

}  // namespace autotune
