// Splits a CUDA file into tokens. No compiler is used, since the file may not compile on its own, and a
// compiler does not show templates that are not instantiated. What is read here is only a first guess, for a
// person to correct.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace autotune::init {

/// `::` and `.` are part of a name, so `blockIdx.x` is one token.
using Tokens = std::vector<std::string>;
using TokenSpan = std::span<const std::string>;

/// `#ifndef NAME`, then `#define NAME 4`: a value that the build may set.
struct Macro {
  std::string name;
  int64_t value = 0;
  bool is_condition = false;  ///< some `#if` reads it
};

/// A source file's tokens, and the macros that a build may override.
struct TokenizedSource {
  Tokens tokens;  ///< without comments, strings, directives and `#if 0` blocks
  std::vector<Macro> macros;
  Tokens directive_names;  ///< the names that `#if`, `#define` and `#pragma` use
};

TokenizedSource read_code(std::string_view text);

bool has_token(TokenSpan tokens, std::string_view token);
bool is_name(std::string_view token);

/// The value of an integer literal such as `4`, `0x10u` or `(4)`; nothing for other tokens.
std::optional<int64_t> integer_of(TokenSpan tokens);

/// The index of the bracket that closes the one at `opening`, or `tokens.size()` if none does.
size_t closing_of(TokenSpan tokens, size_t opening);

/// Cuts at the commas that are outside all brackets.
std::vector<TokenSpan> split_at_commas(TokenSpan tokens);

/// Joins the tokens, with the usual spacing of C++.
std::string spelled(TokenSpan tokens);

}  // namespace autotune::init
