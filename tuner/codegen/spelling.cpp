#include "codegen/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <utility>

#include "codegen/cpp_text.hpp"
#include "expr/names.hpp"
#include "space/code.hpp"

namespace autotune::codegen {
namespace {

std::string slot_code(const Space& space, Slot slot) {
  if (slot < space.size_slot(0)) {
    const Parameter& parameter = space.parameters[slot];
    const bool is_integer = parameter.kind == ValueKind::integer;
    return is_integer ? "p." + parameter.name : fmt::format("static_cast<long long>(p.{})", parameter.name);
  }
  if (slot < space.device_slot(0)) return fmt::format("size.at[{}]", slot - space.size_slot(0));
  if (slot == space.occupancy_slot()) return "occupancy";
  if (slot == space.index_slot()) return "i";
  return fmt::format("device.{}", device_limits.at(slot - space.device_slot(0)).name);
}

std::string value_literal(const Space& space, const Parameter& parameter, int64_t value) {
  if (parameter.kind == ValueKind::word)
    return parameter_type(space, parameter) + "::" + enumerator_of(space, value);
  return parameter.kind == ValueKind::boolean ? fmt::to_string(value != 0) : integer_literal(value);
}

/// Whether code outside comments takes a member of this variable.
bool reads_variable(const std::string& body, const std::string& variable) {
  for (size_t at = body.find(variable + "."); at != std::string::npos;
       at = body.find(variable + ".", at + 1)) {
    const size_t line = body.rfind('\n', at) + 1;
    const bool is_whole_word = at == 0 || !is_name_character(body[at - 1]);
    if (is_whole_word && body.find("//", line) > at) return true;
  }
  return false;
}

}  // namespace

std::string parameter_macro(const Space& space, const Parameter& parameter) {
  const std::string instance = space.instance.empty() ? "" : space.instance + "_";
  return boost::to_upper_copy(fmt::format("TUNED_{}_{}{}", space.name, instance, parameter.name));
}

std::string options_marker(const std::string& space_name) {
  return "TUNED_OPTIONS_OF_" + boost::to_upper_copy(space_name);
}

std::string file_stem(const Space& space) {
  return space.instance.empty() ? space.name : space.name + "." + space.instance;
}

std::string enumerator_of(const Space& space, int64_t word) { return identifier_for(space.words.at(word)); }

std::string parameter_type(const Space& space, const Parameter& parameter) {
  if (parameter.kind == ValueKind::word) return fmt::format("::tuned::{}::{}", space.title(), parameter.name);
  if (parameter.kind == ValueKind::boolean) return "bool";
  const auto fits_int = [](int64_t value) { return std::in_range<int>(value); };
  return std::ranges::all_of(parameter.values, fits_int) ? "int" : "long long";
}

std::string parameters_literal(const Space& space, const Config& config) {
  std::vector<std::string> values;
  values.reserve(config.size());
  for (size_t i = 0; i < config.size(); ++i)
    values.push_back(value_literal(space, space.parameters[i], config[i]));
  return fmt::format("{{{}}}", fmt::join(values, ", "));
}

std::string checked_code(const Space& space, const Expression& expression) {
  return boost::erase_all_copy(expression.to_cpp([&](Slot slot) { return slot_code(space, slot); }),
                               "::tuned::detail::");
}

std::string bytes_code(const Space& space, const Argument& buffer) {
  return fmt::format("multiply({}, exactly({}))", checked_code(space, buffer.count),
                     traits_of(buffer.type).bytes * buffer.lanes);
}

std::string is_variant_code(const Space& space, const Config& config) {
  std::vector<std::string> tests;
  for (size_t i = 0; i < config.size(); ++i) {
    const Parameter& parameter = space.parameters[i];
    tests.push_back(fmt::format("p.{} == {}", parameter.name, value_literal(space, parameter, config[i])));
  }
  return tests.empty() ? "true" : fmt::to_string(fmt::join(tests, " && "));
}

std::string real_code(const Space& space, const Expression& expression) {
  return expression.to_real_cpp([&](Slot slot) { return slot_code(space, slot); });
}

std::string parameter_list(const std::string& body) {
  const auto named = [&](const std::string& name) { return reads_variable(body, name) ? " " + name : ""; };
  return fmt::format("const Parameters&{}, const Size&{}, const DeviceInfo&{}", named("p"), named("size"),
                     named("device"));
}

std::vector<const Argument*> symbols_of(const Space& space) {
  std::vector<const Argument*> symbols;
  for (const Argument& argument : space.arguments) {
    if (argument.symbol) symbols.push_back(&argument);
  }
  return symbols;
}

std::string global_name(const Space& space, const KernelName& name, const Config& config) {
  const std::string text = instantiate(space, name, config);
  return text.starts_with("::") ? text : "::" + text;
}

std::string checked_kernel_address(const Space& space, size_t step, const Config& config) {
  const Step& own = space.steps[step];
  std::vector<size_t> bytes(own.arguments.size());
  std::ranges::transform(own.arguments, bytes.begin(),
                         [&](size_t index) { return space.arguments[index].bytes; });
  return fmt::format("::tuned::detail::kernel_address<{}>({})", fmt::join(bytes, ", "),
                     kernel_address(space, own, config, global_name(space, own.kernel, config)));
}

std::string addresses_code(const Space& space, const Config& config) {
  std::vector<std::string> addresses;
  addresses.reserve(space.steps.size());
  for (size_t step = 0; step < space.steps.size(); ++step)
    addresses.push_back(checked_kernel_address(space, step, config));
  for (const Argument* symbol : symbols_of(space))
    addresses.push_back("&" + global_name(space, *symbol->symbol, config));
  return fmt::format("::tuned::detail::pick_address(tuned_index,\n          {})",
                     fmt::join(addresses, ",\n          "));
}

LocalNames::LocalNames(const Space& space)
    : taken_{"best",        "gpu",   "Buffer",     "cudaStream_t", "DeviceInfo",
             "LaunchShape", "Match", "Parameters", "Scalars",      "ScratchBytes",
             "Selection",   "Space", "Value",      "Visitor"} {
  for (const Parameter& parameter : space.parameters) {
    if (parameter.kind == ValueKind::word) taken_.insert(parameter.name);
  }
}

std::string LocalNames::add(const std::string& wanted) {
  return *taken_.insert(identifier_for(wanted, taken_)).first;
}

std::vector<std::string> LocalNames::add_all(const std::vector<std::string>& wanted) {
  std::vector<std::string> names;
  names.reserve(wanted.size());
  for (const std::string& name : wanted) names.push_back(add(name));
  return names;
}

std::vector<std::string> size_declarations(const std::vector<std::string>& names) {
  std::vector<std::string> declarations = names;
  for (std::string& declaration : declarations) declaration.insert(0, "long long ");
  return declarations;
}

std::string sizes_literal(const std::vector<std::string>& values) {
  return values.empty() ? "{}" : fmt::format("{{{{{}}}}}", fmt::join(values, ", "));
}

std::set<std::string> possible_macros(const Space& space) {
  std::set<std::string> macros;
  const auto add_if_capitals = [&](const std::string& name) {
    if (name == boost::to_upper_copy(name) && unusable_because(name).empty()) macros.insert(name);
  };
  for (const Define& define : space.defines) macros.insert(define.macro);
  for (const Parameter& parameter : space.parameters) add_if_capitals(parameter.name);
  for (const Argument& argument : space.arguments) add_if_capitals(argument.name);
  for (const std::string& word : space.words) add_if_capitals(identifier_for(word));
  for (const std::string& size : space.size_names) add_if_capitals(size);
  return macros;
}

}  // namespace autotune::codegen
