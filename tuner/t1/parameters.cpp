// Translates ConfigurationSpace.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "expr/names.hpp"
#include "expr/parser.hpp"
#include "t1/draft.hpp"

namespace autotune::t1 {
namespace {

List distinct_values(const Field& field) {
  const std::vector<Field> listed = field.items();
  List values;
  std::set<std::string> seen;
  const auto evaluate = [](const std::string& text) { return Python().evaluate(parse_python(text)); };
  if (listed.size() != 1) field.refuse("this must be Python in a string; write it like \"[1, 2, 4]\"");
  const Object given = listed.front().python(evaluate);
  for (const Object& value : given.as<List>() != nullptr ? list_of(given) : List{given}) {
    if (value.as<List>() != nullptr) field.refuse("a value is a list; make a parameter of each of its items");
    if (seen.insert(value.text()).second) values.push_back(value);
  }
  if (values.empty()) field.refuse("there are no values; list some, as in [1, 2, 4]");
  return values;
}

bool reads_as_word(const Object& value) {
  const auto* text = value.as<std::string>();
  return text != nullptr && is_word(*text) && *text == single_spaced(*text) && !is_expression_word(*text);
}

Tunable read_tunable(Draft& draft, const Field& field) {
  Tunable tunable{.values = distinct_values(field["Values"])};
  const auto are_all = [&](const auto& test) { return std::ranges::all_of(tunable.values, test); };
  const bool is_boolean = are_all([](const Object& value) { return value.as<bool>() != nullptr; });
  const bool is_integer = are_all([](const Object& value) { return value.as<int64_t>() != nullptr; });
  tunable.is_word = are_all(reads_as_word);
  tunable.is_position = !is_boolean && !is_integer && !tunable.is_word;
  tunable.name = draft.claim(field["Name"].text() + (tunable.is_position ? "_index" : ""));
  for (const Object& value : tunable.values) {
    if (is_boolean) {
      tunable.spellings.emplace_back(value.integer() == 1 ? "true" : "false");
    } else {
      tunable.spellings.push_back(tunable.is_position ? std::to_string(tunable.spellings.size())
                                                      : value.text());
    }
  }
  return tunable;
}

/// The values as YAML. Long arithmetic progressions are written as ranges.
std::string values_text(const Tunable& tunable) {
  constexpr size_t shortest_range = 6;
  const auto step_at = [&](size_t at) {
    const auto* from = tunable.values[at].as<int64_t>();
    const auto* to = tunable.values[at + 1].as<int64_t>();
    if (tunable.is_position) return int64_t{1};
    int64_t step = 0;
    return from == nullptr || __builtin_sub_overflow(*to, *from, &step) ? 0 : step;
  };
  std::vector<std::string> parts;
  for (size_t first = 0; first < tunable.values.size(); ++first) {
    size_t last = first;
    while (last + 1 < tunable.values.size() && step_at(last) != 0 && step_at(last) == step_at(first)) ++last;
    if (last - first + 1 < shortest_range) {
      parts.push_back(yaml_scalar(tunable.spellings[first]));
      continue;
    }
    parts.push_back(fmt::format("{{from: {}, to: {}, step: {}}}", tunable.spellings[first],
                                tunable.spellings[last], step_at(first)));
    first = last;
  }
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

/// Nothing if the default is not among the values.
std::optional<size_t> default_position(const Tunable& tunable, const Field& stated) {
  const std::vector<Field> items = stated.items();
  if (items.empty()) return 0;
  const std::string text = items.front().text();
  const auto found = std::ranges::find_if(tunable.values, [&](const Object& value) {
    const bool is_same_truth = value.as<bool>() != nullptr && parse_boolean(text) == *value.as<bool>();
    return is_same_truth || value.text() == text || value.text() == text + ".0" ||
           value.text() + ".0" == text;
  });
  return found == tunable.values.end() ? std::nullopt : std::optional<size_t>(found - tunable.values.begin());
}

bool meets(Python& python, const Field& condition) try {
  return python.condition(condition["Expression"].text()).constant == 1;
} catch (const InputError&) {
  return false;
}

/// Kernel Tuner and KTT never launch the default, so some T1 files have an invalid one, which is then left
/// out.
void write_default(Draft& draft, const Field& space) {
  const std::vector<Field> fields = space["TuningParameters"].items();
  if (std::ranges::none_of(fields, [](const Field& field) { return static_cast<bool>(field["Default"]); }))
    return;
  Python bound = draft.python;
  bound.names["ProblemSize"] = {draft.problem_size};
  std::vector<std::string> settings;
  for (const Field& field : fields) {
    const Tunable& tunable = draft.python.tunables.at(field["Name"].text());
    const std::optional<size_t> position = default_position(tunable, field["Default"]);
    if (!position)
      draft.comment(fmt::format("The Default of {} is not among its values, so the first value is used.",
                                tunable.name));
    bound.names[field["Name"].text()] = tunable.values[position.value_or(0)];
    if (tunable.values.size() > 1)
      settings.push_back(tunable.name + ": " + yaml_scalar(tunable.spellings[position.value_or(0)]));
  }
  for (const Field& condition : space["Conditions"].items()) {
    if (meets(bound, condition)) continue;
    draft.comment(fmt::format("The Defaults break {}, so the first valid variant is the default.",
                              excerpt(condition["Expression"].text())));
    return;
  }
  if (settings.empty()) return;
  draft.write(space["TuningParameters"], "default:");
  for (const std::string& setting : settings) draft.write(space["TuningParameters"], "  " + setting);
}

}  // namespace

void read_tunables(Draft& draft, const Field& space) {
  if (!space["TuningParameters"]) space["TuningParameters"].refuse("this is missing; list the parameters");
  for (const Field& field : space["TuningParameters"].items()) {
    const std::string name = field["Name"].text();
    if (!draft.python.tunables.emplace(name, read_tunable(draft, field)).second)
      field.refuse(fmt::format("duplicate parameter {}; remove one", excerpt(name)));
    draft.order.push_back(name);
  }
}

void write_configuration_space(Draft& draft, const Field& space) {
  draft.write(space["TuningParameters"], "parameters:");
  for (const Field& field : space["TuningParameters"].items()) {
    const Tunable& tunable = draft.python.tunables.at(field["Name"].text());
    draft.write(field, fmt::format("  {}: {}", tunable.name, values_text(tunable)));
  }
  const std::vector<Field> conditions = space["Conditions"].items();
  if (!conditions.empty()) draft.write(space["Conditions"], "constraints:");
  for (const Field& condition : conditions)
    draft.write(condition["Expression"], "  - " + yaml_scalar(draft.condition(condition["Expression"]).text));
  write_default(draft, space);
}

}  // namespace autotune::t1
