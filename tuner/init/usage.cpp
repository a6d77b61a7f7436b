#include "init/usage.hpp"

#include <algorithm>
#include <map>

namespace autotune::init {
namespace {

/// The token at this index; empty if the index is out of range.
std::string_view token_at(TokenSpan tokens, size_t at) {
  return at < tokens.size() ? tokens[at] : std::string_view();
}

bool ends_operand(std::string_view token) {
  return token == "]" ||
         (!token.empty() && token != "else" && (is_name(token) || std::isdigit(token[0] & 0x7f) != 0));
}

/// Records whether the access that ends before token `after` is a read or a write.
void note_access(TokenSpan body, size_t after, BufferUse& use) {
  static const Tokens operators{"+", "-", "*", "/", "|", "&", "^", "%", "<<"};
  if (token_at(body, after).starts_with('.')) ++after;  // a vector's member
  const std::string_view next = token_at(body, after);
  const std::string_view second = token_at(body, after + 1);
  const bool is_update = has_token(operators, next) && (second == "=" || (second == next && next != "*"));
  use.is_written |= next == "=" || is_update;
  use.is_read |= next != "=";
}

/// The initializer of each local variable.
std::map<std::string, TokenSpan> initializers_of(TokenSpan body) {
  std::map<std::string, TokenSpan> initializers;
  for (size_t at = 1; at < body.size(); ++at) {
    if (body[at] != "=" || !is_name(body[at - 1])) continue;
    const TokenSpan rest{body.begin() + at + 1, std::find(body.begin() + at, body.end(), ";")};
    if (!rest.empty()) initializers.emplace(body[at - 1], split_at_commas(rest).front());
  }
  return initializers;
}

/// The operands of the product in which the token at `at` stands.
Tokens product_around(TokenSpan body, size_t at) {
  Tokens factors;
  for (size_t left = at; token_at(body, left - 1) == "*" && left >= 2; left -= 2)
    factors.push_back(body[left - 2]);
  for (size_t right = at + 1; right < body.size(); ++right) {
    const bool continues = body[right] == "*" || body[right] == "(" || body[right] == ")";
    if (!continues && body[right - 1] != "*" && body[right - 1] != "(") break;
    if (!continues) factors.push_back(body[right]);
  }
  return factors;
}

}  // namespace

BufferUse use_of(const Kernel& kernel, const Declaration& pointer) {
  const TokenSpan body = kernel.body;
  BufferUse use;
  bool is_named = false;
  for (size_t at = 0; at < body.size(); ++at) {
    if (body[at] != pointer.name) continue;
    is_named = true;
    const std::string_view before = token_at(body, at - 1);
    const bool is_unary = !ends_operand(token_at(body, at - 2));
    if (token_at(body, at + 1) == "[") {
      const size_t end = closing_of(body, at + 1);
      use.is_one_element &= end == at + 3 && body[at + 2] == "0";
      note_access(body, end + 1, use);
      use.is_written |= before == "&" && is_unary;
    } else if (before == "*") {
      note_access(body, at + 1, use);
    } else {
      use.is_one_element &= token_at(body, at - 2).starts_with("atomic") && token_at(body, at + 1) == ",";
      use.is_read = use.is_written = true;
    }
  }
  use.is_one_element &= is_named;
  use.is_written &= !pointer.is_const;
  return use;
}

AxisUse use_of_axis(const Kernel& kernel, char axis) {
  const TokenSpan body = kernel.body;
  const auto member = [&](const char* name) { return std::string(name) + "." + axis; };
  AxisUse use{.has_block_index = has_token(body, member("blockIdx")),
              .has_thread_index = has_token(body, member("threadIdx")),
              .has_block_dim = has_token(body, member("blockDim")),
              .is_strided = has_token(body, member("gridDim"))};
  const std::map<std::string, TokenSpan> initializers = initializers_of(body);

  if (use.has_block_index) {
    for (const std::string& factor :
         product_around(body, std::ranges::find(body, member("blockIdx")) - body.begin())) {
      const auto local = initializers.find(factor);
      const TokenSpan parts = local != initializers.end() ? local->second : TokenSpan(&factor, 1);
      std::ranges::copy_if(parts, std::back_inserter(use.factors), ends_operand);
    }
  }

  // A position is blockIdx, or a variable that is initialized from a position.
  Tokens positions{member("blockIdx")};
  for (size_t at = 1; at + 1 < body.size(); ++at) {
    const auto local = initializers.find(body[at - 1]);
    const auto is_position = [&](const std::string& name) { return has_token(positions, name); };
    if (body[at] == "=" && local != initializers.end() && std::ranges::any_of(local->second, is_position)) {
      positions.push_back(body[at - 1]);
    }
    if ((body[at] == "<" || body[at] == ">=") && is_position(body[at - 1])) {
      use.bounds.push_back(body[at + 1]);
    }
  }
  return use;
}

}  // namespace autotune::init
