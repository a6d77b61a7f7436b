#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace autotune {

/// A preprocessor's line. `#if !defined(X)` reads as `#ifndef X`.
struct Directive {
  std::string keyword;
  std::string name;  ///< of the macro or the file; empty for a computed #include
  std::string rest;  ///< what follows the name

  bool is_include() const { return keyword.starts_with("include"); }
};

/// All but the pragmas, in their order, with no regard to conditions.
std::vector<Directive> directives_in(std::string_view source);

}  // namespace autotune
