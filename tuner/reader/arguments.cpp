// Reads `arguments`.
#include <fmt/core.h>

#include <algorithm>
#include <boost/align/align_up.hpp>

#include "base/text.hpp"
#include "expr/names.hpp"
#include "reader/instance_reading.hpp"
#include "space/npy.hpp"

namespace autotune {
namespace {

void read_type(const Reading& reading, SpaceNode& node, Argument& argument) {
  const auto known = reading.instance_values.find(node.scalar());
  const bool is_direct = known == reading.instance_values.end();
  const std::string name = is_direct ? single_spaced(node.text) : to_text(known->second);
  if (const std::optional<VectorType> vector = parse_vector_type(name)) {
    if (is_direct && vector->lanes == 1) node.text = traits_of(vector->type).name;
    argument.type = vector->type;
    argument.lanes = vector->lanes;
    return;
  }
  if (name.ends_with('*')) node.refuse("a buffer's `type` is that of its elements; drop the '*'");
  if (std::ranges::count(reading.space.parameters, name, &Parameter::name) > 0) {
    node.refuse(fmt::format("all variants share the arguments' types; move '{}' to `instances`", name));
  }
  std::vector<std::string> names;
  names.reserve(element_types.size());
  for (const ElementTraits& type : element_types) names.emplace_back(type.name);
  node.refuse(fmt::format("unknown type {}; {}", excerpt(name), suggest(name, names)));
}

/// Reads arguments into the space, an aggregate's members before the aggregate.
class ArgumentReader {
 public:
  ArgumentReader(Reading& reading, const Fields* verify)
      : reading_(reading), arguments_(reading.space.arguments), verify_(verify) {}

  /// `parent` is the aggregate that it is a member of, or null. Returns its index.
  size_t read(SpaceNode& node, const Argument* parent) {
    Fields fields(node, "this argument",
                  {"name", "type", "value", "fields", "count", "role", "fill", "placement", "texture",
                   "symbol", "align", "rtol", "atol", "allow_nonfinite", "compare", "checked"});
    const SpaceNode& name = fields.require("name", "x");
    check_name(name.scalar(), "argument", name.where);
    Argument argument{.name = (parent != nullptr ? parent->name + "." : "") + name.text, .where = node.where};
    if (parent != nullptr) {
      refuse_keys(fields, {"symbol"}, "a struct's member");
      argument.offset = 0;
      argument.is_in_symbol = parent->symbol || parent->is_in_symbol;
    }
    if (SpaceNode* symbol = fields.find("symbol")) argument.symbol = reading_.cpp_text(*symbol);

    if (fields.find("fields") != nullptr || fields.find("value") != nullptr) {
      refuse_keys(fields,
                  {"count", "role", "fill", "placement", "texture", "align", "rtol", "atol",
                   "allow_nonfinite", "compare", "checked"},
                  fields.find("value") != nullptr ? "an argument with `value` is a scalar, and" : "a struct");
    }
    if (fields.find("fields") != nullptr) {
      refuse_keys(fields, {"type", "value"}, "a struct");
      start_aggregate(argument);
      for (SpaceNode& member : fields.items("fields")) add_member(argument, read(member, &argument));
      return add(argument);
    }
    read_type(reading_, fields.require("type", "float32"), argument);
    if (SpaceNode* value = fields.find("value")) return read_value(*value, argument);
    if (fields.find("count") == nullptr) {
      node.refuse(fmt::format(
          "'{}' is neither buffer nor scalar; add `count` or `value`, which is `nullptr` for a null pointer",
          argument.name));
    }
    if (std::ranges::count(reading_.space.size_names, argument.name) > 0) {
      node.refuse(fmt::format("the buffer '{}' has the name of a size; rename one", argument.name));
    }
    read_buffer(reading_, fields, verify_, argument);
    return add(argument);
  }

 private:
  size_t read_value(SpaceNode& value, Argument argument) {
    const ElementTraits& type = traits_of(argument.type);
    if (value.text == "nullptr") {
      argument.kind = Argument::Kind::null_pointer;
      return add(argument);
    }
    if (argument.lanes == 1 && value.kind != SpaceNode::Kind::list) {
      argument.kind = Argument::Kind::scalar;
      argument.bytes = argument.alignment = type.bytes;
      // The launcher can compute only a scalar that is passed directly, so only such a scalar may read
      // parameters.
      argument.value =
          reading_.expression(value, argument.is_passed() ? per_launch : per_size, type.is_floating());
      return add(argument);
    }
    std::vector<SpaceNode>& items = value.items();
    if (argument.lanes > 1 && items.size() != 1 && std::ssize(items) != argument.lanes) {
      value.refuse(fmt::format("'{}' has {} lanes; give a value for each, or one for all", argument.name,
                               argument.lanes));
    }
    start_aggregate(argument);
    for (size_t i = 0; i < std::max<size_t>(argument.lanes, items.size()); ++i) {
      const Argument lane{.name = fmt::format("{}[{}]", argument.name, i),
                          .type = argument.type,
                          .offset = 0,
                          .where = argument.where};
      add_member(argument, read_value(items[i % items.size()], lane));
    }
    if (argument.lanes % 2 == 0) argument.alignment = std::min<size_t>(argument.bytes, 16);
    return add(argument);
  }

  static void start_aggregate(Argument& aggregate) {
    aggregate.kind = Argument::Kind::aggregate;
    aggregate.bytes = 0;
    aggregate.alignment = 1;
  }

  /// Appends the member to the aggregate, with the offset and padding that C would give it.
  void add_member(Argument& aggregate, size_t index) {
    Argument& member = arguments_[index];
    member.offset = boost::alignment::align_up(aggregate.bytes, member.alignment);
    aggregate.bytes = *member.offset + member.bytes;
    aggregate.alignment = std::max(aggregate.alignment, member.alignment);
    aggregate.members.push_back(index);
  }

  size_t add(Argument argument) {
    if (std::ranges::count(arguments_, argument.name, &Argument::name) > 0) {
      throw InputError(argument.where, fmt::format("duplicate argument '{}'; rename one", argument.name));
    }
    argument.bytes = boost::alignment::align_up(argument.bytes, argument.alignment);
    arguments_.push_back(std::move(argument));
    return arguments_.size() - 1;
  }

  Reading& reading_;
  std::vector<Argument>& arguments_;
  const Fields* verify_;
};

}  // namespace

void read_arguments(Reading& reading, SpaceNode& node, const Fields* verify) {
  const std::vector<Argument>& arguments = reading.space.arguments;
  for (SpaceNode& item : node.items()) ArgumentReader(reading, verify).read(item, nullptr);
  if (std::ranges::none_of(arguments, &Argument::is_result)) {
    node.refuse(
        "no argument is a result, so no variant could be checked; give one `role: output` or `role: inout`");
  }
}

DataFile read_data_file(const Reading& reading, SpaceNode& node, ElementType type) {
  const SpaceNode& name = node.is_map() ? Fields(node, "the file", {"raw"}).require("raw", "x.bin") : node;
  DataFile file{reading.path(name, name.scalar()), name.where, node.is_map()};
  if (reading.checks_files) locate_data(file, type);
  return file;
}

size_t find_argument(const Space& space, const std::string& name, const SpaceNode& where) {
  std::vector<std::string> names;
  std::ranges::transform(space.arguments, std::back_inserter(names), &Argument::name);
  return read_choice({SpaceNode::Kind::scalar, where.where, name, "argument"}, names);
}

}  // namespace autotune
