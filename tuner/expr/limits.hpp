// What a space may hold. Anything larger is refused before it costs time or memory.
#pragma once

#include <cstddef>

namespace autotune::limit {

inline constexpr size_t file_bytes = 1 << 20;
inline constexpr size_t nesting = 32;
inline constexpr size_t keys_per_map = 256;
inline constexpr size_t expanded_nodes = 100'000;  ///< with aliases expanded
inline constexpr size_t expanded_bytes = 4 << 20;
inline constexpr size_t expression_depth = 100;
inline constexpr size_t expression_terms = 2000;
inline constexpr size_t values_per_parameter = 1'000'000;
inline constexpr size_t values_per_file = 4'000'000;
inline constexpr size_t words = 1000;
inline constexpr size_t sizes = 1024;
inline constexpr size_t shapes = 100'000;  ///< distinct, in a file of shapes
inline constexpr size_t shapes_file_bytes = 256 << 20;
inline constexpr size_t instances = 64;

}  // namespace autotune::limit
