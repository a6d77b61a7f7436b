#include "reader/instance_reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <regex>

#include "base/text.hpp"
#include "expr/lexer.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"
#include "expr/parser.hpp"

namespace autotune {
namespace {

bool has_names(const Term& term) {
  return term.kind == Term::Kind::name || std::ranges::any_of(term.operands, has_names);
}

/// Normalizes an integer constant: `1e6` and `10**6` become `1000000`. `1 / 2` is kept, since one instance
/// may evaluate it as an integer and another as a float.
std::string canonical_text(const std::string& text) {
  const Term term = parse_syntax(text);
  if (has_names(term)) return text;
  const Checked integer = value_of(term, {});
  const double real = real_value_of(term, {});
  if (!integer.ok) return term.kind == Term::Kind::real ? fmt::format("{}", real) : text;
  const bool agree = static_cast<double>(integer.value) == real && (real != 0 || !std::signbit(real));
  return agree ? std::to_string(integer.value) : text;
}

std::string cpp_text_of(const Value& value) {
  const auto* integer = std::get_if<int64_t>(&value);
  return integer != nullptr ? integer_literal(*integer) : to_text(value);
}

}  // namespace

Scope Reading::scope(Access access) const {
  Scope result{.words = space.words};
  const auto add = [&](std::string name, Slot slot, bool is_readable, std::string_view refusal) {
    result.variables.push_back({.name = std::move(name), .slot = slot});
    if (!is_readable) result.variables.back().refusal = refusal;
  };
  for (const auto& [name, held] : instance_values) {
    add(name, 0, !std::holds_alternative<std::string>(held),
        "is a word of the instance, which expressions cannot read; give the instances an integer as well");
    const auto* integer = std::get_if<int64_t>(&held);
    result.variables.back().constant =
        integer != nullptr ? *integer : static_cast<int64_t>(held == Value(true));
  }
  for (Slot slot = 0; const Parameter& parameter : space.parameters) {
    add(parameter.name, slot++, access.parameters,
        "is a parameter, but this must be the same for every variant; write it without parameters");
    if (parameter.kind == ValueKind::word) result.variables.back().words = parameter.values;
  }
  for (size_t i = 0; i < space.size_names.size(); ++i) {
    add(space.size_names[i], space.size_slot(i), access.sizes,
        "is a size, but this must be the same at every size; write it without sizes");
  }
  for (size_t i = 0; i < device_limits.size(); ++i) {
    add(fmt::format("device.{}", device_limits.at(i).name), space.device_slot(i), access.device,
        "depends on the GPU, but this must not; write a number, and limit it with a constraint");
  }
  if (result.find("occupancy") == nullptr) {
    add("occupancy", space.occupancy_slot(), access.occupancy,
        "depends on the compiled kernel and its block, so only `grid` can read it");
  }
  const auto own_i = std::ranges::find(result.variables, "i", &Variable::name);
  if (own_i == result.variables.end()) {
    add("i", space.index_slot(), access.index,
        "is an element's index, which only a fill has; use another name");
  } else if (access.index) {
    own_i->refusal = "is both the element's index and a name of this space; rename the latter";
  }
  return result;
}

void Reading::check_new_name(const SpaceNode& entry, std::string_view what) const {
  check_name(entry.key, what, entry.where);
  const bool is_parameter = std::ranges::count(space.parameters, entry.key, &Parameter::name) > 0;
  if (is_parameter || lets.contains(entry.key) || instance_values.contains(entry.key) ||
      std::ranges::count(space.size_names, entry.key) > 0) {
    entry.refuse(
        fmt::format("the {} '{}' has the name of a size, a parameter or an instance's value; rename one",
                    what, entry.key));
  }
}

std::string Reading::expand(const SpaceNode& node) const {
  const std::string& text = node.scalar();
  if (lets.empty() && text.find("sizeof") == std::string::npos) return text;
  std::string expanded;
  size_t copied = 0;
  for (const Token& token : tokenize(text)) {
    if (token.kind != Token::Kind::name) continue;
    const auto start = static_cast<size_t>(token.text.data() - text.data());
    const auto let = lets.find(std::string(token.text));
    if (start < copied || (let == lets.end() && token.text != "sizeof")) continue;
    expanded.append(text, copied, start - copied);
    if (let != lets.end()) {
      expanded += "(" + let->second + ")";
      copied = start + token.text.size();
    } else {
      const size_t opening = text.find_first_not_of(' ', start + token.text.size());
      const size_t closing = text.find(')', start);
      const bool is_call = closing != std::string::npos && text[opening] == '(';
      const std::string name = is_call ? single_spaced(text.substr(opening + 1, closing - opening - 1)) : "";
      const std::optional<ElementType> type =
          parse_element_type(instance_values.contains(name) ? to_text(instance_values.at(name)) : name);
      if (!type)
        node.refuse("sizeof takes an element type, or an instance's value that names one, as in sizeof(T)");
      expanded += std::to_string(traits_of(*type).bytes);
      copied = closing + 1;
    }
    if (expanded.size() > limit::file_bytes)
      node.refuse("this expression is too long once its names are written out; simplify it");
  }
  return expanded + text.substr(copied);
}

Expression Reading::expression(SpaceNode& node, Access access, bool is_real) const {
  Scope names = scope(access);
  names.is_real = is_real;
  const std::string text = expand(node);
  Expression parsed = Expression::parse(text, names, node.where);
  // A constant expression is evaluated now, so that an error in it is reported before the run starts.
  if (parsed.slots().empty() && is_real) parsed.evaluate_real({});
  if (parsed.slots().empty() && !is_real) parsed.evaluate({});
  if (text != node.text) return parsed;
  node.text = canonical_text(parsed.text());
  return node.text == parsed.text() ? parsed : Expression::parse(node.text, names, node.where);
}

Expression Reading::choice(const SpaceNode& node, Access access,
                           const std::vector<std::string>& choices) const {
  Scope names = scope(access);
  names.choices = choices;
  return Expression::parse(expand(node), names, node.where);
}

int64_t Reading::integer(SpaceNode& node) const {
  static const std::regex like_a_range(R"((\d{1,18})-(\d{1,18}))");
  if (std::smatch ends; std::regex_match(node.scalar(), ends, like_a_range)) {
    node.refuse(fmt::format(
        "{0}-{1} may mean two things; write {{from: {0}, to: {1}}} for a range, or {0} - {1} to subtract",
        ends[1].str(), ends[2].str()));
  }
  return expression(node, {}).evaluate({});
}

double Reading::magnitude(SpaceNode& node) const {
  const double number = expression(node, {}, true).evaluate_real({});
  if (number < 0 || std::isinf(number)) {
    node.refuse(fmt::format("'{}' is {}; write a finite number, 0 or more", node.key, number));
  }
  return number;
}

Value Reading::value(SpaceNode& node) const {
  if (parse_boolean(node.scalar())) return read_boolean(node);
  const Token first = tokenize(node.text).front();
  const auto known = instance_values.find(std::string(first.text));
  const bool is_number =
      known != instance_values.end() && !std::holds_alternative<std::string>(known->second);
  const bool is_call = is_expression_word(first.text) && node.text.find('(') != std::string::npos;
  if (first.kind != Token::Kind::name || is_number || is_call || first.text.starts_with("device.")) {
    return integer(node);
  }
  if (!is_word(node.text)) {
    node.refuse(
        fmt::format("{} is neither a number nor a word; write a C++ type or enumerator such as float or "
                    "Mode::fast, in quotes if it has a comma",
                    excerpt(node.text)));
  }
  node.text = single_spaced(node.text);
  return node.text;
}

fs::path Reading::path(const SpaceNode& node, const std::string& text, fs::file_type type) const {
  if (text.empty() || std::ranges::any_of(text, [](unsigned char c) { return c < ' '; })) {
    node.refuse(fmt::format("{} is not a path; write one, with / between folders", excerpt(text)));
  }
  fs::path result = space.file.parent_path() / text;
  std::error_code ignored;
  if (checks_files && fs::status(result, ignored).type() != type) {
    node.refuse(fmt::format("there is no {} '{}'; write the path relative to the space's file",
                            type == fs::file_type::regular ? "file" : "folder", result.string()));
  }
  return result;
}

KernelName Reading::cpp_text(SpaceNode& node) const {
  check_cpp_text(node.scalar(), node.where);
  node.text = single_spaced(node.text);
  KernelName result{.texts = {""}};
  size_t copied = 0;
  for (const Token& token : tokenize(node.text)) {
    if (token.kind != Token::Kind::name) continue;
    const std::string name(token.text.substr(0, token.text.find("::")));
    const size_t start = token.text.data() - node.text.data();
    // A name that holds a number is not substituted at the start of the text or before `::`, since the kernel
    // or a namespace may have the same name.
    const bool takes_number = start > 0 && name == token.text;
    if (takes_number && std::ranges::count(space.size_names, name) > 0) {
      node.refuse(
          fmt::format("'{}' is a size, which compiled code cannot name; pass it as an argument", name));
    }
    const auto known = instance_values.find(name);
    const auto parameter = std::ranges::find(space.parameters, name, &Parameter::name);
    const bool is_value = known != instance_values.end() &&
                          (takes_number || std::holds_alternative<std::string>(known->second));
    const bool is_parameter =
        parameter != space.parameters.end() && (takes_number || parameter->kind == ValueKind::word);
    if (!is_value && !is_parameter) continue;
    result.texts.back().append(node.text, copied, start - copied);
    copied = start + name.size();
    if (is_value) {
      result.texts.back() += cpp_text_of(known->second);
    } else {
      result.parameters.push_back(static_cast<Slot>(parameter - space.parameters.begin()));
      result.texts.emplace_back();
    }
  }
  result.texts.back() += node.text.substr(copied);
  return result;
}

bool read_boolean(SpaceNode& node) {
  const std::optional<bool> truth = parse_boolean(node.scalar());
  if (!truth) node.refuse(fmt::format("'{}' is {}; write true or false", node.key, excerpt(node.text)));
  boost::to_lower(node.text);
  return *truth;
}

size_t read_choice(const SpaceNode& node, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, node.scalar());
  if (found == choices.end()) {
    node.refuse(fmt::format("unknown {} {}; {}", node.key, excerpt(node.text), suggest(node.text, choices)));
  }
  return found - choices.begin();
}

}  // namespace autotune
