// What the judge needs to know of a space. true_times.py generates a definition of `problem` for each.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

namespace judge {

enum class Role { scalar, input, output, inout, scratch };

/// A scalar, or a buffer of floats. Scratch may have any type of that width, and is all zeros at first.
struct Argument {
  Role role = Role::scalar;
  size_t count = 0;
  float low = 0;  ///< inputs and inouts are uniform from `low` to `high`
  float high = 0;
  std::uint64_t scalar_bytes = 0;
};

template <class T>
Argument scalar(T value) {
  Argument argument;
  static_assert(sizeof value <= sizeof argument.scalar_bytes);
  std::memcpy(&argument.scalar_bytes, &value, sizeof value);
  return argument;
}

template <class... Parameters>
const void* address_of(void (*kernel)(Parameters...)) {
  return reinterpret_cast<const void*>(kernel);
}

struct Variant {
  const void* kernel;
  dim3 grid;
  dim3 block;
  std::optional<unsigned> carveout;  ///< per cent; unset leaves it to the driver
};

struct Problem {
  std::vector<Argument> arguments;
  Variant reference;
  std::vector<Variant> variants;
};

Problem problem();

}  // namespace judge
