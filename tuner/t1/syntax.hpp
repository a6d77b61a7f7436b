// The syntax of the Python expressions in T1 files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace autotune::t1 {

/// A node of a Python expression's syntax tree.
struct Syntax {
  enum class Kind : uint8_t {
    number,
    string,
    name,
    list,           ///< or a tuple
    comprehension,  ///< the element, then its loops and filters
    loop,           ///< `for text in operand`; any other clause is a filter
    call,           ///< of the function `text`
    subscript,
    unary,
    binary,
    comparison,
    logical,
    choice  ///< the test, then both branches
  };

  Kind kind = Kind::number;
  std::string text{};
  std::vector<Syntax> operands{};
};

/// `a < b < c` becomes `a < b and b < c`. Throws InputError without a location.
Syntax parse_python(std::string_view text);

}  // namespace autotune::t1
