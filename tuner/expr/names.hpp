// The rules for text that passes from a space into generated C++.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "trial/element_type.hpp"

namespace autotune {

/// Whether `name` is in a list in which `|` stands around each name.
bool is_listed(std::string_view name, std::string_view list);

bool is_name_character(char c);
bool starts_like_name(std::string_view text);
bool is_identifier(std::string_view text);
bool is_cpp_keyword(std::string_view name);

/// Why this cannot name anything in a space, such as "is a C++ keyword", or nothing.
std::optional<std::string_view> name_problem(std::string_view name);

/// Throws InputError if there is a name_problem(). `what` is "parameter", say.
void check_name(std::string_view name, std::string_view what, const Location& where);

/// Whether it looks like a type or an enumerator: `float`, `unsigned int`, `ns::Pair<int, 2>`.
bool is_word(std::string_view text);

/// Throws InputError for text that could end or hide the code around it.
void check_cpp_text(std::string_view text, const Location& where);

/// Only true and false, in any case. YAML's `n`, `no` and `off` are names and words here.
std::optional<bool> parse_boolean(std::string_view text);

/// Takes a space's names and C's.
std::optional<ElementType> parse_element_type(std::string_view name);

struct VectorType {
  ElementType type;
  int lanes = 1;
};

/// `float4` or `__half2`, say; or an element type, which has one lane.
std::optional<VectorType> parse_vector_type(std::string name);

/// `4` or `(-1)`.
std::string integer_literal(int64_t value);

/// With one blank for each run of white space, and none at the ends.
std::string single_spaced(std::string_view text);

/// In quotes and cut short, for a message.
std::string excerpt(std::string_view text);

/// What `init` writes where it cannot know the value.
inline constexpr const char* left_to_fill = "TODO";

}  // namespace autotune
