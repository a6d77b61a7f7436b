// Reads the keys of an argument that describe a buffer.
#include <fmt/core.h>

#include <algorithm>

#include "expr/names.hpp"
#include "reader/instance_reading.hpp"

namespace autotune {
namespace {

FillSpec read_copy(const Reading& reading, const SpaceNode& name, ElementType type) {
  const size_t source = find_argument(reading.space, name.scalar(), name);
  const Argument& model = reading.space.arguments[source];
  if (!model.is_buffer() || model.type != type || !model.is_input()) {
    name.refuse(fmt::format("'{}' is not an input or inout of this type; name one that is", model.name));
  }
  return {.kind = Fill::Kind::copy, .source = source};
}

FillSpec read_fill_map(const Reading& reading, SpaceNode& node, ElementType type) {
  Fields fields(node, "the fill", {"uniform", "file", "raw", "like"});
  if (node.children.size() != 1)
    node.refuse("a fill has one source; write {uniform: [0, 9]} or {file: x.npy}");
  if (const SpaceNode* name = fields.find("like")) return read_copy(reading, *name, type);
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
  if (!name_problem(node.text) && reading.scope(per_element).find(node.text) == nullptr) {
    node.refuse(
        fmt::format("unknown fill {}; write a number, uniform, normal, {{uniform: [low, high]}}, "
                    "{{file: x.npy}} or an expression of i",
                    excerpt(node.text)));
  }
  const Expression value = reading.expression(node, per_element, is_real);
  const bool varies = std::ranges::binary_search(value.slots(), reading.space.index_slot());
  return {.kind = varies ? Fill::Kind::generated : Fill::Kind::constant, .value = value};
}

void read_tolerance(const Reading& reading, const Fields& fields, Tolerance& tolerance) {
  if (SpaceNode* rtol = fields.find("rtol")) tolerance.rtol = reading.magnitude(*rtol);
  if (SpaceNode* atol = fields.find("atol")) tolerance.atol = reading.magnitude(*atol);
  if (SpaceNode* allow = fields.find("allow_nonfinite")) tolerance.allow_nonfinite = read_boolean(*allow);
}

TextureSpec read_texture(const Reading& reading, SpaceNode& node, const Argument& buffer) {
  const ElementTraits& type = traits_of(buffer.type);
  if (buffer.role != Role::input || buffer.symbol)
    node.refuse("only an input that is passed to the kernel can be a texture; write `role: input`");
  if (type.bytes > 4 || buffer.type == ElementType::bfloat16 || buffer.lanes == 3) {
    node.refuse(
        "a texture holds 1, 2 or 4 lanes of float32, float16 or integers of up to 32 bits; change the "
        "`type`");
  }
  TextureSpec spec{{.lanes = buffer.lanes, .is_2d = node.is_map()}};
  if (!node.is_map()) {
    if (node.scalar() != "linear")
      node.refuse("write `texture: linear` for one dimension, or {width: w, height: h} for two");
    return spec;
  }
  const Fields fields(node, "the texture", {"width", "height", "address", "filter"});
  spec.width = reading.expression(fields.require("width", "w"), per_size);
  spec.height = reading.expression(fields.require("height", "h"), per_size);
  if (const SpaceNode* address = fields.find("address"))
    spec.texture.has_border = read_choice(*address, {"clamp", "border"}) == 1;
  if (const SpaceNode* filter = fields.find("filter")) {
    spec.texture.interpolates = read_choice(*filter, {"point", "linear"}) == 1;
    if (spec.texture.interpolates && !type.is_floating())
      filter->refuse("integers cannot be interpolated; write `filter: point`");
  }
  return spec;
}

}  // namespace

void refuse_keys(const Fields& fields, std::initializer_list<std::string_view> keys,
                 std::string_view holder) {
  for (const std::string_view key : keys) {
    if (const SpaceNode* node = fields.find(key))
      node->refuse(fmt::format("{} has no `{}`; remove it", holder, key));
  }
}

void read_buffer(const Reading& reading, const Fields& fields, const Fields* verify, Argument& buffer) {
  buffer.role = static_cast<Role>(
      // In Role's order.
      read_choice(fields.require("role", "input"), {"input", "output", "inout", "scratch"}));
  const bool needs_fill = buffer.is_input() && !reading.has_setup;
  if (SpaceNode* fill = needs_fill ? &fields.require("fill", "uniform") : fields.find("fill")) {
    if (buffer.role == Role::output) {
      fill->refuse(
          "an output is poisoned, not filled; if the kernel reads it or adds to it, write `role: inout`");
    }
    buffer.fill = read_fill(reading, *fill, buffer.type);
  }
  if (SpaceNode* texture = fields.find("texture")) buffer.texture = read_texture(reading, *texture, buffer);
  const bool is_fixed = buffer.symbol || buffer.texture || buffer.fill.kind == Fill::Kind::file;
  buffer.count = reading.expression(*fields.find("count"), is_fixed ? per_size : per_launch);

  if (buffer.symbol || buffer.texture) refuse_keys(fields, {"placement"}, "a symbol or a texture");
  if (!buffer.is_pointer()) refuse_keys(fields, {"align"}, "a texture, a symbol or a symbol's member");
  if (SpaceNode* align = fields.find("align")) buffer.align = reading.expression(*align, per_launch);
  if (const SpaceNode* placement = fields.find("placement")) {
    buffer.placement =
        reading.choice(*placement, per_launch, {"device", "mapped", "managed"});  // in Placement's order
  }

  if (!buffer.is_result())
    refuse_keys(fields, {"rtol", "atol", "allow_nonfinite", "compare", "checked"},
                "a buffer that is no output or inout");
  if (const SpaceNode* order = fields.find("compare"))
    buffer.is_unordered = read_choice(*order, {"ordered", "unordered"}) == 1;
  if (SpaceNode* checked = fields.find("checked")) buffer.checked = reading.expression(*checked, per_element);
  const ElementTraits& type = traits_of(buffer.type);
  Tolerance shared{.rtol = type.default_rtol};
  if (verify != nullptr) read_tolerance(reading, *verify, shared);
  if (type.is_floating()) buffer.tolerance = shared;  // integers need their own `rtol` or `atol`
  read_tolerance(reading, fields, buffer.tolerance);
}

}  // namespace autotune
