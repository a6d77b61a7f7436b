#include "emit/formulas.hpp"

#include <fmt/format.h>

#include "emit/cpp_text.hpp"

namespace autotune::codegen {
namespace {

/// One element of a returned list, under a comment that has it in the space's words.
std::string element(std::string_view label, const Expression& expression, std::string_view code) {
  return fmt::format("        // {}: {}\n        {},\n", comment_text(label), comment_text(expression.text()),
                     code);
}

std::string element(const Space& space, std::string_view label, const Expression& expression) {
  if (!expression.slots().empty()) return element(label, expression, checked_code(space, expression));
  return fmt::format("        {},  // {}\n", checked_code(space, expression), comment_text(label));
}

/// Nothing for an empty list: LauncherDefaults stands in.
std::string list_function(std::string_view name, const std::vector<std::string>& elements) {
  if (elements.empty()) return "";
  std::string body;
  for (const std::string& line : elements) body += line;
  return fmt::format(
      "\n  static constexpr std::array<Checked, {}> {}({}) {{\n    return {{{{\n{}    }}}};\n  }}\n",
      elements.size(), name, parameter_list(body), body);
}

std::string geometry_function(const Space& space, const LaunchSpec& launch) {
  std::string body;
  for (const auto& [label, extents] : {std::pair("grid", &launch.grid), std::pair("block", &launch.block)}) {
    for (size_t axis = 0; axis < extents->size(); ++axis) {
      body += element(space, fmt::format("{}.{}", label, "xyz"[axis]), extents->at(axis));
    }
  }
  body += element(space, "shared_bytes", launch.shared_bytes) + element(space, "cache", launch.cache) +
          element(space, "carveout", launch.carveout.value_or(Expression::constant(-1)));
  return fmt::format("\n  static constexpr Geometry geometry({}) {{\n    return {{\n{}    }};\n  }}\n",
                     parameter_list(body), body);
}

std::string compute_function(const Space& space, const LaunchSignature& signature) {
  std::string members;
  std::string body;
  for (const auto& [argument, name, is_computed] : signature.arguments) {
    if (!is_computed) continue;
    const ElementTraits& type = traits_of(argument->type);
    members += fmt::format("    {} {};\n", type.cpp_name, name);
    const Expression& value = *argument->value;
    const std::string code = type.is_floating()
                                 ? fmt::format("{}, {}", real_code(space, value), value.names_infinity())
                                 : checked_code(space, value);
    body += fmt::format("    // {0}: {1}\n    if (!store(scalars.{0}, {2})) return false;\n", name,
                        comment_text(value.text()), code);
  }
  if (members.empty()) return "";
  return fmt::format(
      "\n  struct Scalars {{\n{}  }};\n\n  static bool compute(Scalars& scalars, {}) {{\n{}    return "
      "true;\n  }}\n",
      members, parameter_list(body), body);
}

}  // namespace

bool is_scratch(const Argument& argument) { return argument.is_buffer() && argument.role == Role::scratch; }

std::string launcher_formulas(const Space& space, const LaunchSignature& signature) {
  std::vector<std::string> alignments;
  std::vector<std::string> scratch;
  for (const Argument& argument : space.arguments) {
    if (argument.align) alignments.push_back(element(space, argument.name, *argument.align));
    if (!is_scratch(argument)) continue;
    scratch.push_back(element(argument.name, argument.count,
                              fmt::format("multiply({}, exactly({}))", checked_code(space, argument.count),
                                          traits_of(argument.type).bytes)));
  }
  std::vector<std::string> device_macros;
  for (const Define& define : space.defines) {
    const std::vector<Slot>& slots = define.value.slots();
    if (slots.empty() || slots.back() < space.device_slot(0)) continue;
    device_macros.push_back(element(space, define.macro, define.value));
  }
  return fmt::format(R"(template <>
struct LauncherOf<::tuned::{0}::Parameters> : LauncherDefaults {{
  using Parameters = ::tuned::{0}::Parameters;
  using Size = TableOf<Parameters>::Size;
{1}{2}{3}{4}{5}}};
)",
                     space.title(), geometry_function(space, space.steps.front().launch),
                     list_function("alignments", alignments), list_function("device_macros", device_macros),
                     list_function("scratch", scratch), compute_function(space, signature));
}

}  // namespace autotune::codegen
