#include "trial/settings.hpp"

#include <fmt/core.h>

namespace autotune {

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

}  // namespace autotune
