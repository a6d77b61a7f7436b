// Plain structs as CBOR, for messages between processes and for the cache. Declare a struct's members with
// AUTOTUNE_MESSAGE. Both ends are always the same build, so there is no versioning here.
#pragma once

#include <boost/mp11/algorithm.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <variant>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and its members
#define AUTOTUNE_PUT_MEMBER(r, data, member) message[BOOST_PP_STRINGIZE(member)] = value.member;
#define AUTOTUNE_GET_MEMBER(r, data, member) message.at(BOOST_PP_STRINGIZE(member)).get_to(value.member);
#define AUTOTUNE_MESSAGE(Type, ...)                                                      \
  inline void to_json(Message& message, const Type& value) {                             \
    BOOST_PP_SEQ_FOR_EACH(AUTOTUNE_PUT_MEMBER, _, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) \
  }                                                                                      \
  inline void from_json(const Message& message, Type& value) {                           \
    BOOST_PP_SEQ_FOR_EACH(AUTOTUNE_GET_MEMBER, _, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace autotune {

/// Converts the fields of a message to and from JSON values. The specialisations below add to the library.
template <class T, class = void>
struct MessageSerializer : nlohmann::adl_serializer<T> {};

/// The library would cast a fraction to an integer, which is undefined if it does not fit.
template <class T>
struct MessageSerializer<T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
    : nlohmann::adl_serializer<T> {
  static void from_json(const auto& message, T& value) {
    if (message.is_number_float()) throw std::out_of_range("a message with a fraction for an integer");
    nlohmann::adl_serializer<T>::from_json(message, value);
  }
};

template <class T>
struct MessageSerializer<std::optional<T>> {
  static void to_json(auto& message, const std::optional<T>& value) {
    if (value) message = *value;
  }
  static void from_json(const auto& message, std::optional<T>& value) {
    value = message.is_null() ? std::nullopt : std::optional(message.template get<T>());
  }
};

using Message = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, double,
                                     std::allocator, MessageSerializer>;

template <class... Kinds>
std::string encode_message(const std::variant<Kinds...>& message) {
  std::string bytes;
  const auto body = std::visit([](const auto& held) { return Message(held); }, message);
  Message::to_cbor(Message::array({message.index(), body}), bytes);
  return bytes;
}

/// Throws std::exception for bytes that encode_message did not make.
template <class Variant>
Variant decode_message(std::string_view bytes) {
  const Message message = Message::from_cbor(bytes);
  const auto kind = message.at(0).get<size_t>();
  if (kind >= std::variant_size_v<Variant>) throw std::out_of_range("a message of an unknown kind");
  return boost::mp11::mp_with_index<std::variant_size_v<Variant>>(kind, [&](auto index) -> Variant {
    return message.at(1).get<std::variant_alternative_t<index, Variant>>();
  });
}

}  // namespace autotune
