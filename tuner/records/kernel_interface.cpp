#include "records/kernel_interface.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace autotune {
namespace {

using Facts = std::vector<std::string>;

std::string text_if_any(const std::optional<Expression>& expression) {
  return expression ? expression->text() : "";
}

std::string argument_text(const Space& space, const Argument& argument) {
  std::string text =
      fmt::format("{}:{}:{}x{}:{}:{}:{}:{}:{}:{}", argument.name, static_cast<int>(argument.kind),
                  traits_of(argument.type).name, argument.lanes, static_cast<int>(argument.role),
                  text_if_any(argument.value), argument.count.text(), text_if_any(argument.align),
                  argument.texture.has_value(), argument.symbol ? space.text_of(*argument.symbol) : "");
  for (const size_t member : argument.members) text += "," + argument_text(space, space.arguments[member]);
  return text;
}

/// Each aspect of the space as a list of texts, without white space, and sorted where order does not matter.
std::map<std::string, Facts> aspects_of(const Space& space) {
  std::map<std::string, Facts> aspects;
  Facts& parameters = aspects["parameters"];
  for (const Parameter& parameter : space.parameters) {
    parameters.push_back(fmt::format("{}:{}", parameter.name, static_cast<int>(parameter.kind)));
  }
  std::ranges::sort(parameters);

  Facts& defines = aspects["defines"];
  for (const Define& define : space.defines) {
    defines.push_back(define.macro + "=" + (define.text ? space.text_of(*define.text) : define.value.text()));
  }
  std::ranges::sort(defines);
  defines.insert(defines.end(), space.preamble.begin(), space.preamble.end());

  Facts& arguments = aspects["arguments"];
  Facts& launches = aspects["launch expressions"];
  for (const Step& step : space.steps) {
    aspects["kernel"].push_back(space.text_of(step.kernel));
    if (step.overload) aspects["kernel"].push_back(space.text_of(*step.overload));
    for (const Expression& expression : step.launch.expressions()) launches.push_back(expression.text());
    for (const size_t index : step.arguments)
      arguments.push_back(argument_text(space, space.arguments[index]));
  }
  for (const Argument& argument : space.arguments) {
    if (argument.symbol) arguments.push_back(argument_text(space, argument));
  }
  launches.push_back(text_if_any(space.register_cap));
  if (space.loop)
    launches.insert(launches.end(), {space.loop->is_graph.text(), space.loop->check_every.text()});
  for (auto& [aspect, facts] : aspects) {
    for (std::string& fact : facts) std::erase_if(fact, [](unsigned char c) { return std::isspace(c) != 0; });
  }
  return aspects;
}

}  // namespace

std::vector<std::string> interface_changes(const Space& before, const Space& after) {
  std::map<std::string, Facts> old = aspects_of(before);
  std::vector<std::string> changes;
  for (const auto& [aspect, facts] : aspects_of(after)) {
    if (old[aspect] != facts) changes.push_back(aspect);
  }
  return changes;
}

}  // namespace autotune
