#include "t1/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <utility>

#include "expr/names.hpp"

namespace autotune::t1 {
namespace {

/// Translates a field as a formula of the sizes. If there is no such formula, it uses the file's ProblemSize
/// as constants.
Code with_sizes(Draft& draft, const Field& field, Code (Python::*read)(std::string_view)) {
  return field.python([&](const std::string& text) {
    try {
      return (draft.python.*read)(text);
    } catch (const NoFormula&) {
      Python fixed = draft.python;
      fixed.names["ProblemSize"] = {draft.problem_size};
      return (fixed.*read)(text);
    }
  });
}

}  // namespace

void Draft::write(const Field& origin, const std::string& line) {
  written.yaml += line + '\n';
  written.origins.push_back(origin.where());
}

void Draft::comment(const std::string& text) {
  std::string line = text;
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  write(kernel, "# " + line);
}

std::string Draft::claim(const std::string& wanted) {
  std::string name = identifier(wanted);
  for (int number = 2; std::ranges::count(taken, boost::to_lower_copy(name)) > 0; ++number)
    name = fmt::format("{}_{}", identifier(wanted), number);
  taken.push_back(boost::to_lower_copy(name));
  return name;
}

void Draft::attempt(const std::function<void()>& part, const std::string& placeholder) {
  const auto [bytes, lines] = std::pair(written.yaml.size(), written.origins.size());
  try {
    part();
  } catch (const InputError& error) {
    written.yaml.resize(bytes);
    written.origins.resize(lines);
    unsupported.push_back(error.message_within(kernel.file()));  // the reader names the file itself
    if (!placeholder.empty()) write(kernel, placeholder + "  # a placeholder; see `unsupported`");
  }
}

Code Draft::integer(const Field& field) { return with_sizes(*this, field, &Python::integer); }

Code Draft::condition(const Field& field) { return with_sizes(*this, field, &Python::condition); }

std::string element(const Field& field, bool is_floating) {
  Python generator{};
  generator.is_exact = false;
  generator.names["i"] = {Fraction{{"i", Code::Level::atom, Sign::not_negative}}};
  return field.python([&](const std::string& text) {
    if (!is_floating) return generator.integer(text).text;
    const Object value = generator.evaluate(parse_python(text));
    if (value.as<double>() != nullptr) return value.text();
    const auto [top, bottom, is_float] = fraction_of(value);
    return bottom.constant == 1 ? top.text
                                : top.at(Code::Level::product) + " / " + bottom.at(Code::Level::atom);
  });
}

std::string identifier(const std::string& text) {
  std::string name;
  for (const char c : text) {
    if (is_name_character(c) || !name.ends_with('_')) name += is_name_character(c) ? c : '_';
  }
  if (name.empty() || name == "_" || (name.front() >= '0' && name.front() <= '9')) name.insert(0, "n");
  return name_problem(name) || name == "i" || boost::iequals(name, "null") ? name + "_" : name;
}

}  // namespace autotune::t1
