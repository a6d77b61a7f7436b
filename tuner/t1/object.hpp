// Python's values and what its operators and functions do with them. A number may depend on parameters.
#pragma once

#include <variant>
#include <vector>

#include "base/error.hpp"
#include "t1/code.hpp"

namespace autotune::t1 {

struct Object;
using List = std::vector<Object>;

/// A value of the small part of Python that T1 files use.
struct Object {
  std::variant<int64_t, bool, double, std::string, List, Fraction> held;

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&held);
  }
  /// The value, if the object is an integer or a boolean.
  std::optional<int64_t> integer() const;
  /// As Python's str(), for a constant.
  std::string text() const;
};

/// Python would raise an exception here. That is an error only if Python would evaluate this part of the
/// expression.
struct Raised : InputError {
  using InputError::InputError;
};

/// The result depends on parameters in a way that a space's operators cannot express.
struct NoFormula : InputError {
  explicit NoFormula(const std::string& message = "it cannot be written with integers; simplify it")
      : InputError(message) {}
};

Fraction fraction_of(const Object& number);
const List& list_of(const Object& list);
/// The object's truth value in Python. The result is a constant if the object is one.
Code truth(const Object& object);
Object object_of_truth(const Code& code);

Object operate(std::string_view symbol, const Object& a, const Object& b);
/// `symbol` is a comparison operator, or `in`.
Code compare(std::string_view symbol, const Object& a, const Object& b);
Object call(std::string_view function, const List& arguments);

}  // namespace autotune::t1
