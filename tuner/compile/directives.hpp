#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trial/trial.hpp"

namespace autotune {

/// A preprocessor's line. `#if defined(X)` reads as `#ifdef X`, and its opposite as `#ifndef X`.
struct Directive {
  std::string keyword;
  std::string name;  ///< of the macro or the file; empty for a computed #include
  std::string rest;  ///< what follows the name
  int line = 0;

  bool opens_condition() const { return keyword.starts_with("if"); }
  bool is_include() const { return keyword.starts_with("include"); }
};

/// All but the pragmas, in their order, with no regard to conditions.
std::vector<Directive> directives_in(std::string_view source);

/// Resolves the conditions that test `__CUDACC_RTC__` alone: their own lines go, and so do the branches that
/// this compiler skips.
std::vector<Directive> seen_by(Compiler compiler, const std::vector<Directive>& directives);

}  // namespace autotune
