// The poisons and the guard zones must stand out in every element type, and at every address.
#include "gpu/patterns.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "gpu/comparison.hpp"

namespace autotune {
namespace {

ElementTraits any_type() {
  return *rc::gen::elementOf(std::vector(element_types.begin(), element_types.end()));
}

uint64_t any_element_of(uint64_t pattern, const ElementTraits& type) {
  return pattern_at(pattern, *rc::gen::inRange<uint64_t>(0, 64) * type.bytes, type.bytes);
}

RC_GTEST_PROP(Poisons, NoValueEqualsBoth, ()) {
  const ElementTraits type = any_type();
  RC_ASSERT(any_element_of(poisons[0], type) != any_element_of(poisons[1], type));
}

RC_GTEST_PROP(Poisons, AreANanAndALargeFiniteNumber, ()) {
  const ElementTraits type = any_type();
  RC_PRE(type.is_floating());
  RC_ASSERT(std::isnan(value_of(any_element_of(poisons[0], type), type.type)));
  const double large = value_of(any_element_of(poisons[1], type), type.type);
  RC_ASSERT(std::isfinite(large) && large > 5e4);
}

RC_GTEST_PROP(Guards, SomeZoneLiesBeyondEachFiniteValueOnEitherSide, ()) {
  const ElementTraits type = any_type();
  RC_PRE(type.type != ElementType::boolean);
  const double value =
      value_of(any_element_of(*rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()), type), type.type);
  RC_PRE(std::isfinite(value));
  const auto guard_value = [&](Guard guard) {
    return value_of(any_element_of(guard_pattern(guard, {.type = type.type}, 0), type), type.type);
  };
  RC_ASSERT(std::isfinite(guard_value(Guard::lowest)) && guard_value(Guard::lowest) <= value);
  RC_ASSERT(std::isfinite(guard_value(Guard::highest)) && guard_value(Guard::highest) >= value);
}

RC_GTEST_PROP(Guards, EveryKindOfBufferMeetsANanAndANumberOtherThanZero, ()) {
  const ElementTraits type = any_type();
  RC_PRE(type.is_floating());
  const Buffer buffer{.type = type.type,
                      .role = *rc::gen::element(Role::input, Role::output, Role::inout, Role::scratch)};
  const size_t index = *rc::gen::inRange<size_t>(0, 1000);
  const double usual = value_of(any_element_of(guard_pattern(Guard::usual, buffer, index), type), type.type);
  const double swapped =
      value_of(any_element_of(guard_pattern(Guard::swapped, buffer, index), type), type.type);
  RC_ASSERT(std::isnan(usual) != std::isnan(swapped));
  RC_ASSERT(usual != 0 && swapped != 0);
}

TEST(Guards, ACopyFromAnotherBuffersZoneOrOfAPoisonShows) {
  std::set<uint64_t> patterns(poisons.begin(), poisons.end());
  patterns.insert(guard_pattern(Guard::usual, {.role = Role::input}, 0));
  for (size_t index = 0; index < 100; ++index)
    EXPECT_TRUE(patterns.insert(guard_pattern(Guard::usual, {.role = Role::output}, index)).second) << index;
}

}  // namespace
}  // namespace autotune
