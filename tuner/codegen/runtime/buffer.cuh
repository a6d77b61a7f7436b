#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

namespace tuned {
namespace detail {

/// Whether `launch` accepts a Pointee* for a buffer of Element. A float32 buffer may be passed as float4* or
/// void*, and an int64 one as long* or long long*, so only a number of another size or kind is refused.
template <class Pointee, class Element>
constexpr bool is_compatible_pointee() {
  if constexpr (std::is_const_v<Pointee> && !std::is_const_v<Element>) {
    return false;
  } else if constexpr (std::is_arithmetic_v<Pointee>) {
    return sizeof(Pointee) == 1 || (sizeof(Pointee) == sizeof(Element) &&
                                    std::is_floating_point_v<Pointee> == std::is_floating_point_v<Element>);
  } else {
    return true;
  }
}

}  // namespace detail

/// A pointer argument of `launch`. Callers pass plain pointers.
template <class Element>
struct Buffer {
  template <class Pointee, std::enable_if_t<detail::is_compatible_pointee<Pointee, Element>(), int> = 0>
  Buffer(Pointee* pointer) : address(const_cast<std::remove_cv_t<Pointee>*>(pointer)) {}
  Buffer(std::nullptr_t) : address(nullptr) {}

  const void* address;
};

/// A struct or vector that `launch` passes by value. Callers pass the object itself.
template <std::size_t bytes>
struct Value {
  template <class Object, std::enable_if_t<sizeof(Object) == bytes && !std::is_pointer_v<Object>, int> = 0>
  Value(const Object& object) : address(&object) {}

  const void* pointer_at(std::size_t offset) const {
    const void* pointer = nullptr;
    std::memcpy(&pointer, static_cast<const char*>(address) + offset, sizeof pointer);
    return pointer;
  }

  const void* address;
};

}  // namespace tuned
