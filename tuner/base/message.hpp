// Plain structs as CBOR, for messages between processes and for the cache. Declare a struct's members with
// AUTOTUNE_MESSAGE. Both ends are always the same build, so there is no versioning here.
#pragma once

#include <boost/mp11/algorithm.hpp>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <variant>

#define AUTOTUNE_MESSAGE NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& encoded, const std::optional<T>& value) { encoded = value ? json(*value) : json(); }
  static void from_json(const json& encoded, std::optional<T>& value) {
    value = encoded.is_null() ? std::nullopt : std::optional(encoded.get<T>());
  }
};

namespace autotune {

template <class... Kinds>
std::string encode_message(const std::variant<Kinds...>& message) {
  std::string bytes;
  const auto body = std::visit([](const auto& held) { return nlohmann::json(held); }, message);
  nlohmann::json::to_cbor(nlohmann::json::array({message.index(), body}), bytes);
  return bytes;
}

/// Throws std::exception for bytes that encode_message did not make.
template <class Variant>
Variant decode_message(std::string_view bytes) {
  const nlohmann::json message = nlohmann::json::from_cbor(bytes);
  const auto kind = message.at(0).get<size_t>();
  if (kind >= std::variant_size_v<Variant>) throw std::out_of_range("a message of an unknown kind");
  return boost::mp11::mp_with_index<std::variant_size_v<Variant>>(kind, [&](auto index) -> Variant {
    return message.at(1).get<std::variant_alternative_t<index, Variant>>();
  });
}

}  // namespace autotune
