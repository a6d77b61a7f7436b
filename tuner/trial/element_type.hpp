#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace autotune {

enum class ElementType : uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64
};

struct ElementTraits {
  ElementType type;
  std::string_view name;      ///< in a space
  std::string_view cpp_name;  ///< in generated code
  std::string_view header;    ///< what cpp_name needs, if anything
  int bytes;
  bool is_signed;
  double default_rtol;  ///< room for reordered sums, well short of a wrong element; 0 for exact types
  double epsilon = 0;   ///< the step from 1 to the next number
  double smallest_normal = 0;

  constexpr bool is_floating() const { return default_rtol > 0; }
};

inline constexpr std::array<ElementTraits, 13> element_types{{
    {ElementType::boolean, "bool", "bool", "", 1, false, 0},
    {ElementType::int8, "int8", "signed char", "", 1, true, 0},
    {ElementType::uint8, "uint8", "unsigned char", "", 1, false, 0},
    {ElementType::int16, "int16", "short", "", 2, true, 0},
    {ElementType::uint16, "uint16", "unsigned short", "", 2, false, 0},
    {ElementType::int32, "int32", "int", "", 4, true, 0},
    {ElementType::uint32, "uint32", "unsigned", "", 4, false, 0},
    {ElementType::int64, "int64", "long long", "", 8, true, 0},
    {ElementType::uint64, "uint64", "unsigned long long", "", 8, false, 0},
    {ElementType::float16, "float16", "__half", "cuda_fp16.h", 2, true, 1e-2, 0x1p-10, 0x1p-14},
    {ElementType::bfloat16, "bfloat16", "__nv_bfloat16", "cuda_bf16.h", 2, true, 3e-2, 0x1p-7, 0x1p-126},
    {ElementType::float32, "float32", "float", "", 4, true, 1e-4, 0x1p-23, 0x1p-126},
    {ElementType::float64, "float64", "double", "", 8, true, 1e-10, 0x1p-52, 0x1p-1022},
}};

constexpr const ElementTraits& traits_of(ElementType type) {
  return element_types.at(static_cast<size_t>(type));
}

}  // namespace autotune
