#include "space/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "expr/limits.hpp"
#include "expr/names.hpp"

namespace autotune {
namespace {

SpaceNode node_from_json(const nlohmann::ordered_json& json, const std::string& key, const Location& where,
                         size_t depth) {
  if (depth > limit::nesting) throw InputError(where, "the space is nested too deeply");
  SpaceNode node{.where = where, .key = key};
  if (json.is_structured()) {
    node.kind = json.is_object() ? SpaceNode::Kind::map : SpaceNode::Kind::list;
    for (const auto& child : json.items()) {
      node.children.push_back(
          node_from_json(child.value(), node.is_map() ? child.key() : key, where, depth + 1));
    }
  } else if (!json.is_null()) {
    node.kind = SpaceNode::Kind::scalar;
    node.text = json.is_string() ? json.get<std::string>() : json.dump();
  }
  return node;
}

std::string json_string(const std::string& text, const SpaceNode& node) {
  try {
    return nlohmann::ordered_json(text).dump();
  } catch (const nlohmann::ordered_json::type_error&) {
    node.refuse("this text is not UTF-8; save the file as UTF-8");
  }
}

}  // namespace

SpaceNode* SpaceNode::find(std::string_view name) {
  const auto found = std::ranges::find(children, name, &SpaceNode::key);
  return found == children.end() ? nullptr : &*found;
}

const std::string& SpaceNode::scalar() const {
  if (kind == Kind::scalar) return text;
  if (kind == Kind::empty)
    refuse(fmt::format("'{}' lacks a value; write one, in quotes if it is 'null'", key));
  if (kind == Kind::list)
    refuse(fmt::format("'{}' has a list where one value belongs; drop the brackets", key));
  refuse(
      fmt::format("'{}' has a map where one value belongs; if it is an expression with ':', quote it", key));
}

std::vector<SpaceNode>& SpaceNode::items() {
  if (kind == Kind::scalar || kind == Kind::map) {
    SpaceNode list{.kind = Kind::list, .where = where, .key = key};
    list.children.push_back(std::move(*this));
    *this = std::move(list);
  }
  return children;
}

std::vector<SpaceNode>& SpaceNode::entries(std::string_view example) {
  if (kind != Kind::map && kind != Kind::empty) {
    refuse(fmt::format("'{}' must be a map; write it like {}", key, example));
  }
  return children;
}

Fields::Fields(SpaceNode& map, std::string what, const std::vector<std::string>& keys)
    : map_(map), what_(std::move(what)) {
  if (!map.is_map()) {
    map.refuse(
        fmt::format("{} must be a map; write `key: value` pairs from {}", what_, fmt::join(keys, ", ")));
  }
  for (const SpaceNode& field : map.children) {
    if (std::ranges::find(keys, field.key) != keys.end()) continue;
    const bool lacks_blank = field.key.find(':') != std::string::npos;
    field.refuse(fmt::format("unknown key {} in {}; {}", excerpt(field.key), what_,
                             lacks_blank ? "put a blank after the colon" : suggest(field.key, keys)));
  }
  std::erase_if(map.children, [](const SpaceNode& field) {
    return field.kind != SpaceNode::Kind::scalar && field.children.empty();
  });
  std::ranges::sort(map.children, {},
                    [&](const SpaceNode& field) { return std::ranges::find(keys, field.key); });
}

SpaceNode& Fields::require(std::string_view key, std::string_view example) const {
  SpaceNode* field = find(key);
  if (field == nullptr)
    map_.refuse(fmt::format("{0} lacks '{1}'; add it, as in `{1}: {2}`", what_, key, example));
  return *field;
}

std::vector<SpaceNode>& Fields::items(std::string_view key) {
  SpaceNode* field = find(key);
  return field != nullptr ? field->items() : no_items_;
}

SpaceNode load_json(const std::string& text, const std::string& file) {
  const auto json = nlohmann::ordered_json::parse(text, nullptr, false);
  if (json.is_discarded()) throw InputError(Location{file}, "the space is not valid JSON");
  return node_from_json(json, "", Location{file}, 0);
}

std::string dump_json(const SpaceNode& node) {
  if (node.kind == SpaceNode::Kind::empty) return "null";
  if (node.kind == SpaceNode::Kind::scalar) return json_string(node.text, node);
  std::vector<std::string> parts;
  parts.reserve(node.children.size());
  for (const SpaceNode& child : node.children) {
    parts.push_back((node.is_map() ? json_string(child.key, child) + ":" : "") + dump_json(child));
  }
  return fmt::format(fmt::runtime(node.is_map() ? "{{{}}}" : "[{}]"), fmt::join(parts, ","));
}

std::string yaml_scalar(const std::string& text) {
  const auto is_plain = [](char c) {
    return is_name_character(c) || std::string_view(" .+-*/%()<>=").find(c) != std::string_view::npos;
  };
  const bool starts_well = !text.empty() && (is_name_character(text.front()) || text.front() == '(');
  if (starts_well && text.back() != ' ' && std::ranges::all_of(text, is_plain) &&
      !boost::iequals(text, "null"))
    return text;
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace autotune
