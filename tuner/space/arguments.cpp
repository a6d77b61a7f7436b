// Reads `arguments`.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "space/names.hpp"
#include "space/npy.hpp"
#include "space/reading.hpp"

namespace autotune {
namespace {

ElementType read_type(const Reading& reading, SpaceNode& node) {
  const auto known = reading.instance_values.find(node.scalar());
  const bool is_direct = known == reading.instance_values.end();
  const std::string name = is_direct ? single_spaced(node.text) : to_text(known->second);
  if (const std::optional<ElementType> type = parse_element_type(name)) {
    if (is_direct) node.text = traits_of(*type).name;
    return *type;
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

FillSpec read_fill_map(const Reading& reading, SpaceNode& node, ElementType type) {
  Fields fields(node, "the fill", {"uniform", "file", "raw"});
  if (node.children.size() != 1)
    node.refuse("a fill has one source; write {uniform: [0, 9]} or {file: x.npy}");
  if (fields.find("raw") != nullptr)
    return {.kind = Fill::Kind::file, .file = read_data_file(reading, node, type)};
  if (SpaceNode* file = fields.find("file")) {
    return {.kind = Fill::Kind::file, .file = read_data_file(reading, *file, type)};
  }
  std::vector<SpaceNode>& bounds = fields.items("uniform");
  if (bounds.size() != 2) node.refuse("`uniform` takes two bounds; write {uniform: [low, high]}");
  const bool is_real = traits_of(type).is_floating();
  return {.kind = Fill::Kind::uniform,
          .low = reading.expression(bounds[0], per_size, is_real),
          .high = reading.expression(bounds[1], per_size, is_real)};
}

FillSpec read_fill(const Reading& reading, SpaceNode& node, ElementType type) {
  if (node.is_map()) return read_fill_map(reading, node, type);
  const bool is_real = traits_of(type).is_floating();
  if (node.scalar() == "uniform" && (is_real || type == ElementType::boolean)) {
    return {.kind = Fill::Kind::uniform, .high = Expression::constant(1)};
  }
  if (node.text == "normal" && is_real) return {.kind = Fill::Kind::normal};
  if (node.text == "uniform" || node.text == "normal") {
    node.refuse("random integers need bounds; write `fill: {uniform: [0, 99]}`");
  }
  Access access = per_size;
  access.index = true;
  if (!name_problem(node.text) && reading.scope(access).find(node.text) == nullptr) {
    node.refuse(
        fmt::format("unknown fill {}; write a number, uniform, normal, {{uniform: [low, high]}}, "
                    "{{file: x.npy}} or an expression of i",
                    excerpt(node.text)));
  }
  const Expression value = reading.expression(node, access, is_real);
  const bool varies = std::ranges::binary_search(value.slots(), reading.space.index_slot());
  return {.kind = varies ? Fill::Kind::generated : Fill::Kind::constant, .value = value};
}

void read_tolerance(const Reading& reading, const Fields& fields, Tolerance& tolerance) {
  if (SpaceNode* rtol = fields.find("rtol")) tolerance.rtol = reading.magnitude(*rtol);
  if (SpaceNode* atol = fields.find("atol")) tolerance.atol = reading.magnitude(*atol);
  if (SpaceNode* allow = fields.find("allow_nonfinite")) tolerance.allow_nonfinite = read_boolean(*allow);
}

void refuse_keys(const Fields& fields, std::initializer_list<std::string_view> keys,
                 std::string_view holder) {
  for (const std::string_view key : keys) {
    if (const SpaceNode* node = fields.find(key))
      node->refuse(fmt::format("{} has no `{}`; remove it", holder, key));
  }
}

void read_buffer(const Reading& reading, const Fields& fields, Argument& buffer) {
  buffer.role = static_cast<Role>(
      read_choice(fields.require("role", "input"), {"input", "output", "inout", "scratch"}));  // as in Role
  const Access access = buffer.role == Role::scratch ? per_launch : per_size;
  buffer.count = reading.expression(*fields.find("count"), access);
  if (SpaceNode* align = fields.find("align")) buffer.align = reading.expression(*align, per_launch);

  const bool needs_fill = buffer.role == Role::input || buffer.role == Role::inout;
  if (SpaceNode* fill = needs_fill ? &fields.require("fill", "uniform") : fields.find("fill")) {
    if (buffer.role == Role::output) {
      fill->refuse(
          "an output is poisoned, not filled; if the kernel reads it or adds to it, write `role: inout`");
    }
    buffer.fill = read_fill(reading, *fill, buffer.type);
  }
  if (buffer.role == Role::input || buffer.role == Role::scratch) {
    refuse_keys(fields, {"rtol", "atol", "allow_nonfinite"}, "a buffer that is no output or inout");
  }
}

Argument read_argument(const Reading& reading, SpaceNode& node, const Fields* verify) {
  const Fields fields(node, "this argument",
                      {"name", "type", "value", "count", "role", "fill", "align", "symbol", "rtol", "atol",
                       "allow_nonfinite"});
  const SpaceNode& name = fields.require("name", "x");
  check_name(name.scalar(), "argument", name.where);
  Argument argument{
      .name = name.text, .type = read_type(reading, fields.require("type", "float32")), .where = node.where};
  const ElementTraits& type = traits_of(argument.type);
  if (SpaceNode* value = fields.find("value")) {
    refuse_keys(fields, {"count", "role", "fill", "align", "rtol", "atol", "allow_nonfinite"},
                "an argument with `value` is a scalar, and");
    argument.value = reading.expression(*value, per_launch, type.is_floating());
    return argument;
  }
  if (fields.find("count") == nullptr) {
    node.refuse(fmt::format("'{}' is neither buffer nor scalar; add `count` or `value`", argument.name));
  }
  if (std::ranges::count(reading.space.size_names, argument.name) > 0) {
    node.refuse(fmt::format("the buffer '{}' has the name of a size; rename one", argument.name));
  }
  read_buffer(reading, fields, argument);
  Tolerance shared{.rtol = type.default_rtol};
  if (verify != nullptr) read_tolerance(reading, *verify, shared);
  if (type.is_floating()) argument.tolerance = shared;  // integers stay exact, unless they say otherwise
  read_tolerance(reading, fields, argument.tolerance);
  return argument;
}

}  // namespace

void read_arguments(Reading& reading, SpaceNode& node, const Fields* verify) {
  std::vector<Argument>& arguments = reading.space.arguments;
  for (SpaceNode& item : node.items()) {
    Argument argument = read_argument(reading, item, verify);
    if (std::ranges::count(arguments, argument.name, &Argument::name) > 0) {
      item.refuse(fmt::format("duplicate argument '{}'; rename one", argument.name));
    }
    if (item.find("symbol") != nullptr)
      reading.space.unsupported.push_back(
          fmt::format("'{}' lives in a symbol; pass it as an argument", argument.name));
    arguments.push_back(std::move(argument));
  }
  if (std::ranges::none_of(arguments, &Argument::is_result)) {
    node.refuse(
        "no argument is a result, so no variant could be checked; give one `role: output` or `role: inout`");
  }
}

DataFile read_data_file(const Reading& reading, SpaceNode& node, ElementType type) {
  const SpaceNode& name = node.is_map() ? Fields(node, "the file", {"raw"}).require("raw", "x.bin") : node;
  DataFile file{reading.path(name, name.scalar()), name.where, node.is_map()};
  if (reading.checks_files) locate_npy_data(file, type);
  return file;
}

size_t find_argument(const Space& space, const std::string& name, const SpaceNode& where) {
  std::vector<std::string> names;
  std::ranges::transform(space.arguments, std::back_inserter(names), &Argument::name);
  return read_choice({SpaceNode::Kind::scalar, where.where, name, "argument"}, names);
}

}  // namespace autotune
