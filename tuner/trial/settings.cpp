#include "trial/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace autotune {

const Value* Settings::find(const std::string& name) const {
  const auto entry = std::ranges::find(entries, name, &std::pair<std::string, Value>::first);
  return entry != entries.end() ? &entry->second : nullptr;
}

bool Settings::operator==(const Settings& other) const {
  return std::ranges::is_permutation(entries, other.entries);
}

std::string to_text(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string to_text(const Settings& settings) {
  std::string text;
  for (const auto& [name, value] : settings.entries) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, to_text(value));
  }
  return text;
}

std::string at_size(const Settings& size) { return size.entries.empty() ? "" : " at " + to_text(size); }

}  // namespace autotune
