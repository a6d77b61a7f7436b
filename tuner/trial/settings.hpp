#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace autotune {

/// An integer, a boolean or a word.
using Value = std::variant<int64_t, bool, std::string>;

/// Parameters or sizes by name, in the space's order: the form in which they are stored and shown.
struct Settings {
  std::vector<std::pair<std::string, Value>> entries;

  /// Null if there is none of this name.
  const Value* find(const std::string& name) const;
  /// In any order, since a space may be rearranged.
  bool operator==(const Settings& other) const;
};

std::string to_text(const Value& value);

/// "block_size=256 unroll=2".
std::string to_text(const Settings& settings);

/// " at n=4096", or nothing in a space without sizes.
std::string at_size(const Settings& size);

}  // namespace autotune
