#include "init/kernel.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <map>

#include "expr/names.hpp"

namespace autotune::init {
namespace {

using Aliases = std::map<std::string, std::string>;

bool is_qualifier(std::string_view token) {
  static const Tokens qualifiers{"const",    "volatile", "__restrict__",     "__restrict",
                                 "restrict", "struct",   "__grid_constant__"};
  return has_token(qualifiers, token);
}

Declaration read_declaration(TokenSpan tokens, const Aliases& aliases) {
  Declaration declaration;
  const auto equals = std::ranges::find(tokens, "=");
  if (equals != tokens.end()) declaration.default_value.assign(equals + 1, tokens.end());
  tokens = {tokens.begin(), equals};
  Tokens words;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const std::string& token = tokens[at];
    if (token == "[") {
      declaration.pointers += words.empty() ? 0 : 1;  // before the type, `[` starts an attribute
      at = closing_of(tokens, at);
    } else if (token == "*") {
      ++declaration.pointers;
    } else if (token == "const" && declaration.pointers == 0) {
      declaration.is_const = true;
    } else if (!is_qualifier(token)) {
      words.push_back(token == "class" ? "typename" : token);
    }
  }
  if (words.size() > 1 && is_name(words.back()) && !words.back().starts_with("::") &&
      !is_cpp_keyword(words.back())) {
    declaration.name = words.back();
    words.pop_back();
  }
  declaration.type = spelled(words);
  if (aliases.contains(declaration.type)) declaration.type = aliases.at(declaration.type);
  return declaration;
}

/// Walks the declarations at namespace level.
class KernelFinder {
 public:
  explicit KernelFinder(TokenSpan tokens) : tokens_(tokens) {}

  std::vector<Kernel> find() {
    for (size_t at = 0, start = 0; at < tokens_.size(); ++at) {
      const TokenSpan head = tokens_.subspan(start, at - start);
      if (tokens_[at] == "(") {
        at = closing_of(tokens_, at);
        continue;
      }
      if (tokens_[at] == "{") {
        at = enter(head, at);
      } else if (tokens_[at] == "}") {
        if (!scopes_.empty()) scopes_.pop_back();
      } else if (tokens_[at] == ";") {
        note_alias(head);
      } else {
        continue;
      }
      start = at + 1;
    }
    return std::move(kernels_);
  }

 private:
  /// Returns the index of the last token that it dealt with.
  size_t enter(TokenSpan head, size_t brace) {
    if (!head.empty() && (has_token(head, "namespace") || head.back() == "extern")) {
      scopes_.push_back(is_cpp_keyword(head.back()) ? "" : head.back() + "::");
      return brace;
    }
    const size_t end = closing_of(tokens_, brace);
    if (has_token(head, "__global__")) add_kernel(head, tokens_.subspan(brace + 1, end - brace - 1));
    return end;
  }

  void note_alias(TokenSpan statement) {
    if (statement.size() < 3) return;
    const bool is_using = statement[0] == "using" && statement[2] == "=";
    if (!is_using && statement[0] != "typedef") return;
    const Declaration meaning = read_declaration(statement.subspan(is_using ? 3 : 1), aliases_);
    if (meaning.pointers == 0) aliases_[is_using ? statement[1] : meaning.name] = meaning.type;
  }

  std::vector<Declaration> read_list(TokenSpan list) const {
    std::vector<Declaration> declarations;
    if (spelled(list) == "void") return declarations;
    for (const TokenSpan part : split_at_commas(list))
      declarations.push_back(read_declaration(part, aliases_));
    return declarations;
  }

  void add_kernel(TokenSpan head, TokenSpan body) {
    Kernel kernel{.body = {body.begin(), body.end()}, .tokens = {head.begin(), head.end()}};
    std::ranges::copy(body, std::back_inserter(kernel.tokens));
    for (size_t at = 1; at < head.size(); ++at) {
      const std::string& before = head[at - 1];
      if (head[at] != "(" && head[at] != "<") continue;
      const TokenSpan inside = head.subspan(at + 1, closing_of(head, at) - at - 1);
      if (before == "template") {
        if (inside.empty()) return;  // a specialization
        kernel.template_parameters = read_list(inside);
      } else if (before == "__launch_bounds__" && !inside.empty()) {
        const TokenSpan first = split_at_commas(inside).front();
        kernel.most_threads.assign(first.begin(), first.end());
      } else if (head[at] == "(" && is_name(before) && !before.ends_with("__") && !is_cpp_keyword(before)) {
        kernel.name = before;  // the last such name, since macros come before it
        kernel.arguments = read_list(inside);
      }
      at += inside.size() + 1;
    }
    if (kernel.name.empty()) return;
    kernel.name.insert(0, boost::join(scopes_, ""));
    if (std::ranges::count(kernels_, kernel.name, &Kernel::name) == 0) kernels_.push_back(std::move(kernel));
  }

  TokenSpan tokens_;
  std::vector<std::string> scopes_;
  Aliases aliases_;
  std::vector<Kernel> kernels_;
};

}  // namespace

std::vector<Kernel> find_kernels(const TokenizedSource& code) { return KernelFinder(code.tokens).find(); }

}  // namespace autotune::init
