#pragma once

#include <nlohmann/json.hpp>

#include "trial/settings.hpp"

namespace autotune {

/// JSON that people read, so its keys stay in the order given.
using OrderedJson = nlohmann::ordered_json;

inline void to_json(OrderedJson& json, const Settings& settings) {
  json = OrderedJson::object();
  for (const auto& entry : settings.entries) {
    std::visit([&](const auto& held) { json[entry.first] = held; }, entry.second);
  }
}

inline void from_json(const OrderedJson& json, Settings& settings) {
  settings.entries.clear();
  for (const auto& [name, value] : json.get_ref<const OrderedJson::object_t&>()) {
    if (value.is_boolean()) {
      settings.entries.emplace_back(name, value.get<bool>());
    } else if (value.is_number_integer()) {
      settings.entries.emplace_back(name, value.get<int64_t>());
    } else {
      settings.entries.emplace_back(name, value.get<std::string>());
    }
  }
}

/// Bytes that are not UTF-8, in a path say, become replacement characters instead of an exception.
inline std::string json_text(const OrderedJson& json, int indent = -1) {
  return json.dump(indent, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace autotune
