#include "codegen/expression_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "codegen/cpp_text.hpp"
#include "expr/names.hpp"
#include "expr/term.hpp"

namespace autotune::codegen {
namespace {

/// The name of each slot's local variable. It is the space's own name, unless the functions need that name.
std::vector<std::string> variable_names(const Space& space) {
  std::set<std::string> taken{"buffer",      "ceil_div", "Checked",  "choose",    "cudaError_t",
                              "cudaSuccess", "device",   "failure",  "floor_div", "holds",
                              "i",           "is_pow2",  "maximum",  "minimum",   "occupancy",
                              "p",           "power",    "round_up", "scalars",   "size",
                              "status",      "step",     "store",    "Buffers",   "is_launchable"};
  std::vector<std::string> names;
  const auto add = [&](std::string_view wanted) {
    names.push_back(*taken.insert(identifier_for(wanted, taken)).first);
  };
  for (const Parameter& parameter : space.parameters) add(parameter.name);
  for (const std::string& size : space.size_names) add(size);
  // These are known to be usable names, and looking them up among the keywords would be slow.
  for (const DeviceLimit& limit : device_limits) {
    std::string& name = names.emplace_back(limit.name);
    while (taken.contains(name)) name += '_';
  }
  return names;
}

std::function<std::string(Slot)> slot_names(const Space& space) {
  // Most expressions are constants, so the names are only worked out when one is needed.
  return [&space, names = std::vector<std::string>()](Slot slot) mutable -> std::string {
    if (names.empty()) names = variable_names(space);
    if (slot == space.occupancy_slot()) return "occupancy";
    return slot == space.index_slot() ? "i" : names.at(slot);
  };
}

std::string parameter_number(const Parameter& parameter) {
  return parameter.kind == ValueKind::word ? fmt::format("static_cast<long long>(p.{})", parameter.name)
                                           : "p." + parameter.name;
}

std::string initial_value(const Space& space, Slot slot) {
  if (slot < space.size_slot(0)) return parameter_number(space.parameters[slot]);
  if (slot < space.device_slot(0)) return fmt::format("size.at[{}]", slot - space.size_slot(0));
  return fmt::format("device.{}", device_limits.at(slot - space.device_slot(0)).name);
}

/// The identifiers in the code, apart from members and those in comments and lambdas.
std::set<std::string_view> names_in(std::string_view code) {
  std::set<std::string_view> names;
  for (size_t at = 0; at < code.size();) {
    const std::string_view rest = code.substr(at);
    if (rest.starts_with("//") || rest.starts_with("[](")) {
      at = code.find(rest.front() == '/' ? '\n' : '}', at);
      continue;
    }
    const size_t length = std::ranges::find_if_not(rest, is_name_character) - rest.begin();
    const bool is_member = at > 0 && (code[at - 1] == '.' || code[at - 1] == ':');
    if (length > 0 && !is_member) names.insert(rest.substr(0, length));
    at += std::max<size_t>(length, 1);
  }
  return names;
}

}  // namespace

std::string checked_code(const Space& space, const Expression& expression) {
  return expression.to_cpp(slot_names(space));
}

std::string real_code(const Space& space, const Expression& expression) {
  return expression.to_real_cpp(slot_names(space));
}

std::string bytes_code(const Space& space, const Argument& buffer) {
  const Term& count = buffer.count.root();
  const std::string code = checked_code(space, buffer.count);
  const std::string factor =
      count.kind == Term::Kind::slot
          ? code
          : fmt::format("{}({})", count.kind == Term::Kind::integer ? "Checked" : "", code);
  return fmt::format("{} * {}", factor, traits_of(buffer.type).bytes * buffer.lanes);
}

std::string is_variant_code(const Space& space, const Config& config) {
  std::vector<std::string> tests;
  for (size_t i = 0; i < config.size(); ++i) {
    const Parameter& parameter = space.parameters[i];
    tests.push_back(fmt::format(
        "{} == {}", parameter_number(parameter),
        parameter.kind == ValueKind::boolean ? fmt::to_string(config[i] != 0) : integer_literal(config[i])));
  }
  return tests.empty() ? "true" : fmt::to_string(fmt::join(tests, " && "));
}

std::string variable_declarations(const Space& space, const std::string& body, std::string_view indent) {
  const std::set<std::string_view> used = names_in(body);
  std::string lines;
  for (Slot slot = 0; const std::string& name : variable_names(space)) {
    if (used.contains(name))
      lines += fmt::format("{}const Checked {} = {};\n", indent, name, initial_value(space, slot));
    ++slot;
  }
  return lines;
}

std::string parameters_and_body(const Space& space, const std::string& body) {
  const std::string code = variable_declarations(space, body) + body;
  const std::set<std::string_view> used = names_in(code);
  const auto named = [&](const std::string& name) { return used.contains(name) ? " " + name : ""; };
  return fmt::format("const Parameters&{}, const Size&{}, const DeviceInfo&{}) {{\n{}  }}\n", named("p"),
                     named("size"), named("device"), code);
}

std::string without_shadow_warnings(const std::string& code) {
  return fmt::format(
      "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wshadow\"\n\n{}\n#pragma GCC "
      "diagnostic pop\n",
      code);
}

}  // namespace autotune::codegen
