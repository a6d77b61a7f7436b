// Reads `parameters`, `let` and `default`.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <unordered_set>

#include "base/text.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"
#include "reader/instance_reading.hpp"

namespace autotune {

void check_value_count(const SpaceNode& node, size_t count, size_t most) {
  if (count <= most) return;
  node.refuse(
      fmt::format("'{}' is over the limit of {} values; use fewer, with a larger `step` or with `times`",
                  node.key, most));
}

void append_range(const Reading& reading, SpaceNode& node, size_t most, std::vector<int64_t>& values) {
  const Fields fields(node, "a range", {"from", "to", "step", "times"});
  const int64_t from = reading.integer(fields.require("from", "32"));
  const int64_t to = reading.integer(fields.require("to", "1024"));
  SpaceNode* step = fields.find("step");
  SpaceNode* times = fields.find("times");
  if (step != nullptr && times != nullptr) node.refuse("a range has both `step` and `times`; keep one");
  SpaceNode* stated = times != nullptr ? times : step;
  const int64_t change = stated != nullptr ? reading.integer(*stated) : 1;
  if (times != nullptr && (change < 2 || from < 1)) {
    node.refuse("this range does not grow; `times` needs a factor of 2 or more, and `from` of 1 or more");
  }
  if (change == 0) node.refuse("a `step` of 0 never ends; write 1 or more");
  const auto is_within = [&](int64_t value) { return change > 0 ? value <= to : value >= to; };
  if (!is_within(from)) node.refuse(fmt::format("the range from {} to {} is empty; swap its ends", from, to));
  const Operation& advance = times != nullptr ? op::multiply : op::add;
  for (Checked next{from, true}; next.ok && is_within(next.value);
       next = advance.on_integers(next, {change, true})) {
    values.push_back(next.value);
    check_value_count(node, values.size(), most);
  }
}

std::vector<SpaceNode>& listed_values(SpaceNode& entry) {
  if (entry.items().empty())
    entry.refuse(fmt::format("'{}' has no values; list some, as in [1, 2, 4]", entry.key));
  return entry.items();
}

void remove_repeats(std::vector<int64_t>& values) {
  if (std::ranges::adjacent_find(values, std::greater_equal()) == values.end()) return;
  std::unordered_set<int64_t> seen;
  std::erase_if(values, [&](int64_t value) { return !seen.insert(value).second; });
}

namespace {

int64_t encode_value(Space& space, const Value& value, const SpaceNode& node) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return *integer;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
  const auto& word = std::get<std::string>(value);
  const auto index = std::ranges::find(space.words, word) - space.words.begin();
  if (index == std::ssize(space.words)) space.words.push_back(word);
  if (space.words.size() > limit::words) {
    node.refuse(fmt::format("the space is over the limit of {} words; use fewer", limit::words));
  }
  return index;
}

Parameter read_parameter(Reading& reading, SpaceNode& entry) {
  Parameter parameter{.name = entry.key, .where = entry.where};
  for (SpaceNode& item : listed_values(entry)) {
    const bool is_first = parameter.values.empty();
    ValueKind kind = ValueKind::integer;
    if (item.is_map()) {
      append_range(reading, item, limit::values_per_parameter, parameter.values);
    } else {
      const Value value = reading.value(item);
      kind = static_cast<ValueKind>(value.index());
      parameter.values.push_back(encode_value(reading.space, value, item));
    }
    if (!is_first && kind != parameter.kind) {
      item.refuse(fmt::format("'{}' mixes kinds of values; list only integers, only booleans or only words",
                              entry.key));
    }
    parameter.kind = kind;
  }
  remove_repeats(parameter.values);
  return parameter;
}

}  // namespace

void read_parameters(Reading& reading, SpaceNode& node) {
  std::vector<Parameter>& parameters = reading.space.parameters;
  for (SpaceNode& entry : node.entries("{block_size: [128, 256]}")) {
    reading.check_new_name(entry, "parameter");
    for (const Parameter& other : parameters) {
      if (!boost::iequals(other.name, entry.key)) continue;
      entry.refuse(
          fmt::format("'{}' and '{}' would be one macro in upper case; rename one", other.name, entry.key));
    }
    parameters.push_back(read_parameter(reading, entry));
    if (parameters.back().values.size() > reading.values_left) {
      entry.refuse(fmt::format("the file's parameters are over the limit of {} values in all; use fewer",
                               limit::values_per_file));
    }
    reading.values_left -= parameters.back().values.size();
  }
}

int64_t read_parameter_value(const Reading& reading, size_t parameter, SpaceNode& node) {
  const Space& space = reading.space;
  const auto& [name, kind, values, is_compiled, is_macro_only, where] = space.parameters[parameter];
  Value wanted = reading.value(node);
  if (kind == ValueKind::boolean && (node.text == "0" || node.text == "1")) wanted = node.text == "1";
  const auto found =
      std::ranges::find(values, wanted, [&](int64_t value) { return space.value_of(parameter, value); });
  if (found != values.end()) return *found;
  std::vector<std::string> shown;
  for (size_t i = 0; i < std::min<size_t>(values.size(), 20); ++i) {
    shown.push_back(to_text(space.value_of(parameter, values[i])));
  }
  node.refuse(fmt::format("{}={} is outside the space; choose from {}{}", name, to_text(wanted),
                          fmt::join(shown, ", "), shown.size() < values.size() ? ", ..." : ""));
}

void read_lets(Reading& reading, SpaceNode& node) {
  for (SpaceNode& entry : node.entries("{threads: block_x * block_y}")) {
    reading.check_new_name(entry, "`let`");
    // What a `let` may read depends on where it is used, and is checked there. Here it may read anything.
    reading.expression(entry, {true, true, true, true, true}, true);
    reading.lets[entry.key] = reading.expand(entry);
  }
}

void read_default(Reading& reading, SpaceNode& node) {
  Space& space = reading.space;
  std::vector<std::string> names;
  std::ranges::transform(space.parameters, std::back_inserter(names), &Parameter::name);
  const Fields fields(node, "the default", names);
  Config config;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::vector<int64_t>& values = space.parameters[i].values;
    const bool goes_without_saying = values.size() == 1 && fields.find(names[i]) == nullptr;
    const std::string example = to_text(space.value_of(i, values.front()));
    config.push_back(goes_without_saying
                         ? values.front()
                         : read_parameter_value(reading, i, fields.require(names[i], example)));
  }
  space.stated_default = config;
  space.default_where = node.where;
}

}  // namespace autotune
