// A space file as a tree with source locations, whether it was YAML or JSON. The reader normalizes the nodes
// as it reads them, so that files with the same meaning give the same JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace autotune {

/// A node of a space's YAML, with its place in the file.
struct SpaceNode {
  enum class Kind : uint8_t { empty, scalar, list, map };

  Kind kind = Kind::empty;
  Location where{};  ///< for an entry of a map, the location of its key
  std::string text{};
  std::string key{};  ///< its key in a map; for an item of a list, the list's key
  std::vector<SpaceNode> children{};

  bool is_map() const { return kind == Kind::map; }
  SpaceNode* find(std::string_view name);

  // These throw InputError if the node has another shape.
  const std::string& scalar() const;
  /// A bare value becomes a list of one.
  std::vector<SpaceNode>& items();
  /// The entries of a map whose keys are the user's own names.
  std::vector<SpaceNode>& entries(std::string_view example);

  [[noreturn]] void refuse(const std::string& message) const { throw InputError(where, message); }
};

/// A map with fixed keys. A key without a value counts as absent.
class Fields {
 public:
  /// Throws InputError if the map has a key that is not in `keys`. `what` names the map in messages, such as
  /// "the launch".
  Fields(SpaceNode& map, std::string what, const std::vector<std::string>& keys);

  SpaceNode* find(std::string_view key) const { return map_.find(key); }
  SpaceNode& require(std::string_view key, std::string_view example) const;
  /// The items of the list under this key; empty if the key is absent.
  std::vector<SpaceNode>& items(std::string_view key);

 private:
  SpaceNode& map_;
  std::string what_;
  std::vector<SpaceNode> no_items_;
};

/// Expands aliases and merge keys, and refuses duplicate keys and what YAML would misread.
SpaceNode load_yaml(const std::string& text, const std::string& file);

SpaceNode load_json(const std::string& text, const std::string& file);

/// One line, in which every scalar is a string.
std::string dump_json(const SpaceNode& node);

/// As a YAML scalar that may stand within brackets.
std::string yaml_scalar(const std::string& text);

}  // namespace autotune
