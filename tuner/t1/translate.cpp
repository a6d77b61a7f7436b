#include "t1/translate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "t1/draft.hpp"

namespace autotune::t1 {
namespace {

void relocate(SpaceNode& node, const std::vector<Location>& origins) {
  node.where = origins.at(std::clamp<size_t>(node.where.line, 1, origins.size()) - 1);
  for (SpaceNode& child : node.children) relocate(child, origins);
}

nlohmann::json parse_json(const std::string& text, const fs::path& path) try {
  return nlohmann::json::parse(text);
} catch (const nlohmann::json::exception& error) {
  const std::string cause = error.what();
  throw InputError(Location{path.string()},
                   fmt::format("this is not JSON ({}); correct it", cause.substr(cause.find("] ") + 2, 200)));
}

void comment_on_search(Draft& draft, const Field& root) {
  for (const Field& budget : root["Budget"].items()) {
    const std::string type = budget["Type"].text_or("");
    const std::string value = budget["BudgetValue"].text_or("0");
    if (type == "TuningDuration") draft.comment("For its Budget, pass --time-limit " + value + "s.");
    if (type == "ConfigurationCount") draft.comment("For its Budget, pass --max-variants " + value + ".");
    if (type == "ConfigurationFraction")
      draft.comment("For its Budget, pass --max-variants with " + value +
                    " of the count that `autotune check` gives.");
  }
  const std::string search = root["Search"]["Name"].text_or("");
  if (search.empty()) return;
  std::string strategy = "model";
  if (search == "Deterministic" || search == "brute_force") strategy = "exhaustive";
  if (search == "Random" || search == "random_sample") strategy = "random";
  draft.comment("For its Search, pass --strategy " + strategy + ".");
}

}  // namespace

SpaceNode Translation::load() const {
  SpaceNode root = load_yaml(yaml, origins.front().file + ", as imported");
  relocate(root, origins);
  return root;
}

bool is_t1(const std::string& text, const fs::path& path) {
  if (text.find("\"ConfigurationSpace\"") == std::string::npos) return false;
  const auto json = nlohmann::json::parse(text, nullptr, false);
  // A .json file that does not parse counts as T1, so that it is reported instead of being skipped.
  return json.is_discarded() ? path.extension() == ".json" : json.contains("ConfigurationSpace");
}

Translation translate(const std::string& text, const fs::path& path) {
  const nlohmann::json json = parse_json(text, path);
  const Field root(&json, path.string());
  const Field space = root["ConfigurationSpace"];
  if (!space) root.refuse("this is not a T1 file, since it has no ConfigurationSpace; name one that has");
  Draft draft{path.has_parent_path() ? path.parent_path() : ".", root["KernelSpecification"]};
  read_tunables(draft, space);

  const std::string name = identifier(path.stem().string());
  draft.write(root, "name: " + (name == "gpu" ? "gpu_" : name));
  draft.comment(fmt::format("From {}, in {}'s dialect of T1. Paths are relative to that file.",
                            path.filename().string(), draft.is_for_kernel_tuner() ? "Kernel Tuner" : "KTT"));
  comment_on_search(draft, root);
  write_source(draft);
  write_sizes(draft);
  write_configuration_space(draft, space);
  draft.attempt([&] { write_arguments(draft); },
                "arguments: [{name: y, type: float32, count: 1, role: output}]");
  write_launch_and_defines(draft);
  if (!draft.unsupported.empty())
    draft.write(root, "unsupported:  # with this key, the space can only be counted");
  for (const std::string& reason : draft.unsupported) draft.write(root, "  - " + yaml_scalar(reason));
  return std::move(draft.written);
}

}  // namespace autotune::t1
