#include "emit/kernel_interface.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace autotune::codegen {
namespace {

using Facts = std::vector<std::string>;

std::string text_if_any(const std::optional<Expression>& expression) {
  return expression ? expression->text() : "";
}

std::string kernel_text(const Space& space, const KernelName& kernel) {
  std::string text = kernel.texts.front();
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    text += space.parameters[kernel.parameters[i]].name + kernel.texts[i + 1];
  }
  return text;
}

void add_launch(Facts& facts, const LaunchSpec& launch) {
  for (const Expression& extent : launch.grid) facts.push_back(extent.text());
  for (const Expression& extent : launch.block) facts.push_back(extent.text());
  facts.insert(facts.end(), {launch.shared_bytes.text(), launch.cache.text(), text_if_any(launch.carveout)});
}

/// Each aspect as texts in which spacing, and any order that means nothing, leave no trace.
std::map<std::string, Facts> aspects_of(const Space& space) {
  std::map<std::string, Facts> aspects;
  Facts& parameters = aspects["parameters"];
  for (const Parameter& parameter : space.parameters) {
    parameters.push_back(fmt::format("{}:{}", parameter.name, static_cast<int>(parameter.kind)));
  }
  std::ranges::sort(parameters);

  Facts& defines = aspects["defines"];
  for (const Define& define : space.defines) {
    defines.push_back(define.macro + "=" +
                      (define.text ? kernel_text(space, *define.text) : define.value.text()));
  }
  std::ranges::sort(defines);

  Facts& arguments = aspects["arguments"];
  for (const Step& step : space.steps) {
    aspects["kernel"].push_back(kernel_text(space, step.kernel));
    add_launch(aspects["launch expressions"], step.launch);
    for (const size_t index : step.arguments) {
      const Argument& argument = space.arguments[index];
      arguments.push_back(fmt::format("{}:{}:{}:{}:{}:{}", argument.name, traits_of(argument.type).name,
                                      static_cast<int>(argument.role), text_if_any(argument.value),
                                      argument.count.text(), text_if_any(argument.align)));
    }
  }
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

}  // namespace autotune::codegen
