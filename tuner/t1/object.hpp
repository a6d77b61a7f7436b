// Python's values and what its operators and functions do with them. A number may depend on parameters.
#pragma once

#include <variant>
#include <vector>

#include "base/error.hpp"
#include "t1/code.hpp"

namespace autotune::t1 {

struct Object;
using List = std::vector<Object>;

struct Object {
  std::variant<int64_t, bool, double, std::string, List, Fraction> held;

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&held);
  }
  /// Of an integer or a boolean.
  std::optional<int64_t> integer() const;
  /// As Python's str(), for a constant.
  std::string text() const;
};

/// Python would raise an exception, which counts only where it is reached.
struct Raised : InputError {
  using InputError::InputError;
};

/// The result depends on parameters in a way that a space's operators cannot say.
struct NoFormula : InputError {
  explicit NoFormula(const std::string& message = "it cannot be written with integers; simplify it")
      : InputError(message) {}
};

Fraction fraction_of(const Object& number);
const List& list_of(const Object& list);
/// A constant if the object is one.
Code truth(const Object& object);
Object object_of_truth(const Code& code);

Object operate(std::string_view symbol, const Object& a, const Object& b);
/// Takes `in` too.
Code compare(std::string_view symbol, const Object& a, const Object& b);
Object call(std::string_view function, const List& arguments);

}  // namespace autotune::t1
