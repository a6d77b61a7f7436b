#include "codegen/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <utility>

#include "codegen/cpp_text.hpp"
#include "codegen/runtime_files.hpp"
#include "expr/names.hpp"
#include "space/code.hpp"

namespace autotune::codegen {
namespace {

std::string value_literal(const Space& space, const Parameter& parameter, int64_t value,
                          const std::string& scope) {
  if (parameter.kind == ValueKind::word) return scope + parameter.name + "::" + enumerator_of(space, value);
  return parameter.kind == ValueKind::boolean ? fmt::to_string(value != 0) : integer_literal(value);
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

std::string parameter_type(const Parameter& parameter) {
  // With `enum`, a member may have the same name as its type.
  if (parameter.kind == ValueKind::word) return "enum " + parameter.name;
  if (parameter.kind == ValueKind::boolean) return "bool";
  const auto fits_int = [](int64_t value) { return std::in_range<int>(value); };
  return std::ranges::all_of(parameter.values, fits_int) ? "int" : "long long";
}

std::string parameters_literal(const Space& space, const Config& config, const std::string& scope) {
  std::vector<std::string> values;
  values.reserve(config.size());
  for (size_t i = 0; i < config.size(); ++i)
    values.push_back(value_literal(space, space.parameters[i], config[i], scope));
  return fmt::format("{{{}}}", fmt::join(values, ", "));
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
  return fmt::format("::{}::detail::kernel_address<{}>({})", runtime_namespace(), fmt::join(bytes, ", "),
                     kernel_address(space, own, config, global_name(space, own.kernel, config)));
}

std::string addresses_code(const Space& space, const Config& config) {
  std::vector<std::string> addresses;
  addresses.reserve(space.steps.size());
  for (size_t step = 0; step < space.steps.size(); ++step)
    addresses.push_back(checked_kernel_address(space, step, config));
  for (const Argument* symbol : symbols_of(space))
    addresses.push_back("&" + global_name(space, *symbol->symbol, config));
  return fmt::format("::{}::detail::pick_address(tuned_index,\n          {})", runtime_namespace(),
                     fmt::join(addresses, ",\n          "));
}

LocalNames::LocalNames(const Space& space)
    : taken_{"best",        "gpu",   "Buffer",     "cudaStream_t", "DeviceInfo",
             "LaunchShape", "Match", "Parameters", "Scalars",      "ScratchBytes",
             "Selection",   "Space", "Value",      "Visitor",      "device_info"} {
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

std::set<std::string> possible_macros(const TunedFile& file) {
  std::set<std::string> macros;
  const auto add_if_capitals = [&](const std::string& name) {
    if (name == boost::to_upper_copy(name) && unusable_because(name).empty()) macros.insert(name);
  };
  for (const Table& table : file.tables) {
    const Space& space = table.space;
    for (const Define& define : space.defines) macros.insert(define.macro);
    for (const Parameter& parameter : space.parameters) add_if_capitals(parameter.name);
    for (const Argument& argument : space.arguments) add_if_capitals(argument.name);
    for (const std::string& word : space.words) add_if_capitals(identifier_for(word));
    for (const std::string& size : space.size_names) add_if_capitals(size);
  }
  return macros;
}

}  // namespace autotune::codegen
