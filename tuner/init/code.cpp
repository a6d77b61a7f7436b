#include "init/code.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/source_text.hpp"
#include "base/text.hpp"
#include "expr/lexer.hpp"
#include "expr/names.hpp"

namespace autotune::init {
namespace {

Tokens tokens_of(std::string_view line) {
  Tokens tokens;
  for (const Token& token : tokenize(line)) {
    if (token.text == ">>" || token.text == "**") {
      tokens.insert(tokens.end(), 2, std::string(1, token.text[0]));
    } else if (token.kind != Token::Kind::end) {
      tokens.emplace_back(token.text);
    }
  }
  return tokens;
}

class DirectiveReader {
 public:
  explicit DirectiveReader(TokenizedSource& code) : code_(code) {}

  bool is_skipping() const { return skipped_depth_ > 0; }

  /// `line` is `#`, the directive's name, and the rest.
  void read(const Tokens& line) {
    const std::string& name = line[1];
    const TokenSpan rest = TokenSpan(line).subspan(2);
    if (is_skipping()) {
      if (name.starts_with("if")) ++skipped_depth_;
      if (name == "endif" || (name.starts_with("el") && skipped_depth_ == 1)) --skipped_depth_;
      return;
    }
    if (name == "if" && integer_of(rest) == 0) {
      skipped_depth_ = 1;
    } else if (name == "ifndef" || (name == "if" && spelled(rest).starts_with("!defined"))) {
      undefined_.assign(rest.begin(), rest.end());
    } else if (name == "define" && !rest.empty()) {
      define(rest.front(), rest.subspan(1));
    } else if (name == "endif") {
      undefined_.clear();
    } else {
      note_names(rest);
      for (Macro& macro : code_.macros) {
        macro.is_condition |= name.ends_with("if") && rest.size() <= 2 && has_token(rest, macro.name);
      }
    }
  }

 private:
  void define(const std::string& name, TokenSpan body) {
    const std::optional<int64_t> value = integer_of(body);
    const bool is_new = std::ranges::count(code_.macros, name, &Macro::name) == 0;
    if (value && is_new && has_token(undefined_, name)) code_.macros.push_back({name, *value});
    note_names(body);
  }

  void note_names(TokenSpan tokens) { std::ranges::copy(tokens, std::back_inserter(code_.directive_names)); }

  TokenizedSource& code_;
  Tokens undefined_;
  int skipped_depth_ = 0;
};

}  // namespace

TokenizedSource read_code(std::string_view text) {
  TokenizedSource code;
  DirectiveReader directives(code);
  const std::string bare = without_comments(text, Literals::blanked);
  for (const std::string_view text_line : lines_of(bare)) {
    const Tokens line = tokens_of(text_line);
    if (line.size() > 1 && line[0] == "#") {
      directives.read(line);
    } else if (!directives.is_skipping()) {
      std::ranges::copy(line, std::back_inserter(code.tokens));
    }
  }
  return code;
}

bool has_token(TokenSpan tokens, std::string_view token) {
  return std::ranges::find(tokens, token) != tokens.end();
}

bool is_name(std::string_view token) { return token.starts_with("::") || starts_like_name(token); }

std::optional<int64_t> integer_of(TokenSpan tokens) {
  if (tokens.size() == 3 && tokens[0] == "(") tokens = tokens.subspan(1, 1);
  if (tokens.size() != 1) return {};
  char* end = nullptr;
  const int64_t value = std::strtoll(tokens[0].c_str(), &end, 0);
  const bool is_whole = std::string_view(end).find_first_not_of("uUlL") == std::string_view::npos;
  return end != tokens[0].c_str() && is_whole && value <= INT32_MAX ? std::optional(value) : std::nullopt;
}

size_t closing_of(TokenSpan tokens, size_t opening) {
  const std::string& opener = tokens[opening];
  const std::string closer(1, std::string_view(")]}>").at(std::string_view("([{<").find(opener)));
  int depth = 0;
  for (size_t at = opening; at < tokens.size(); ++at) {
    if (opener == "<" && tokens[at] == "(") {  // a `>` within parentheses is a comparison
      at = closing_of(tokens, at);
    } else if (tokens[at] == opener) {
      ++depth;
    } else if (tokens[at] == closer && --depth == 0) {
      return at;
    }
  }
  return tokens.size();
}

std::vector<TokenSpan> split_at_commas(TokenSpan tokens) {
  std::vector<TokenSpan> parts;
  size_t start = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "(" || tokens[at] == "<" || tokens[at] == "[" || tokens[at] == "{") {
      at = closing_of(tokens, at);
    } else if (tokens[at] == ",") {
      parts.push_back(tokens.subspan(start, at - start));
      start = at + 1;
    }
  }
  if (start < tokens.size()) parts.push_back(tokens.subspan(start));
  return parts;
}

std::string spelled(TokenSpan tokens) {
  std::string text;
  for (const std::string& token : tokens) {
    const bool is_joined = !text.empty() && is_name_character(text.back()) && is_name_character(token[0]);
    text += (is_joined || text.ends_with(',') ? " " : "") + token;
  }
  return text;
}

}  // namespace autotune::init
