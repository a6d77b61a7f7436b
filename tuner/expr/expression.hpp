#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace autotune {

/// An index into the values that an expression is evaluated with. See Space::bind for the layout.
using Slot = int;

struct Scope;
struct Term;

/// A C++ integer expression on 64 bits, with checked arithmetic. Cheap to copy.
class Expression {
 public:
  Expression();  ///< the constant 0
  static Expression constant(int64_t value);
  /// Evaluates to 0, but has this text(). It is the value of a macro that is not a number.
  static Expression placeholder(std::string text);
  /// Throws InputError.
  static Expression parse(std::string_view text, const Scope& scope, const Location& where);

  /// Overflow and division by zero throw an InputError that names the expression and the values.
  int64_t evaluate(std::span<const int64_t> values) const;
  /// The same in double, for fills and values of a floating type.
  double evaluate_real(std::span<const int64_t> values) const;

  /// C++ that computes what evaluate() does, such as `a * b * 4`. It converts to `Checked`, and needs the
  /// names of checked_arithmetic_source() in scope. `code_of` gives a slot's code, of type `Checked`.
  std::string to_cpp(const std::function<std::string(Slot)>& code_of) const;
  /// Likewise for evaluate_real(). The code has the type double, and is not constexpr.
  std::string to_real_cpp(const std::function<std::string(Slot)>& code_of) const;

  /// The slots that it reads, ascending.
  const std::vector<Slot>& slots() const;
  /// Whether the whole expression is this slot's name.
  bool is_just(Slot slot) const;
  const std::string& text() const;
  const Location& where() const;
  const Term& root() const;
  /// Whether its text contains `inf`. Any other infinite result is an overflow.
  bool names_infinity() const;
  /// An error at where(): "'n / k' `complaint` with n=4 k=0; `remedy`".
  InputError error(std::span<const int64_t> values, std::string_view complaint,
                   std::string_view remedy) const;

 private:
  struct Tree;
  std::shared_ptr<const Tree> tree_;
};

/// The text of checked_arithmetic.hpp, to paste into generated code. It includes nothing, and compiles as
/// constexpr C++17 on the host and under NVRTC.
std::string checked_arithmetic_source();

}  // namespace autotune
