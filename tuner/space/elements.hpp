// Converts the values of expressions to elements of an argument's type.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "expr/expression.hpp"
#include "trial/element_type.hpp"

namespace autotune {

/// The range of an integer or boolean type, clipped to the 64-bit signed integers of expressions.
std::pair<int64_t, int64_t> integer_range(ElementType type);

/// The value's bytes, rounded to nearest for a floating type. Throws InputError if it does not fit.
std::vector<uint8_t> encode_element(const Expression& expression, ElementType type,
                                    std::span<const int64_t> values);

}  // namespace autotune
