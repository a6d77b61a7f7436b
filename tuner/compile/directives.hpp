#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trial/trial.hpp"

namespace autotune {

/// A preprocessor directive. `#if defined(X)` is read as `#ifdef X`, and `#if !defined(X)` as `#ifndef X`.
struct Directive {
  std::string keyword;
  std::string name;  ///< of the macro or the file; empty for a computed #include
  std::string rest;  ///< what follows the name
  int line = 0;

  bool opens_condition() const { return keyword.starts_with("if"); }
  bool is_include() const { return keyword.starts_with("include"); }
};

/// All directives except pragmas, in order, without evaluating conditions.
std::vector<Directive> directives_in(std::string_view source);

/// Evaluates the conditions that test only `__CUDACC_RTC__`. Removes those directives, and the branches that
/// this compiler skips.
std::vector<Directive> seen_by(Compiler compiler, const std::vector<Directive>& directives);

}  // namespace autotune
