// Any text is either refused with an InputError, or gives a value that lies within its bounds.
#include <array>
#include <cstdlib>

#include "expr/bounds.hpp"
#include "expr/scope.hpp"

namespace autotune {
namespace {

void exercise(std::string_view text, const Scope& scope) {
  constexpr std::array<int64_t, 4> values{3, -7, int64_t{1} << 40, 1};
  constexpr std::array<Bounds, 4> ranges{{{1, 5}, {-7, 2}, {0, int64_t{1} << 41}, {0, 1}}};
  const auto code_of = [](Slot slot) { return "v" + std::to_string(slot); };
  try {
    const Expression expression = Expression::parse(text, scope, {"fuzz", 1});
    if (scope.is_real) {
      expression.to_real_cpp(code_of);
      expression.evaluate_real(values);
      return;
    }
    expression.to_cpp(code_of);
    const Checked result = value_of(expression.root(), values);
    const Bounds bounds = bounds_of(expression.root(), ranges);
    if (result.ok ? !bounds.includes(result.value) : !bounds.may_fail) std::abort();
    expression.evaluate(values);
  } catch (const InputError& error) {
    if (!std::string_view(error.what()).starts_with("fuzz:1: ")) std::abort();
  }
}

}  // namespace
}  // namespace autotune

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  autotune::Scope scope{.variables = {{"a", 0}, {"b", 1}, {"n", 2}, {"m", 3, {}, {0, 1}}},
                        .words = {"x", "y"}};
  autotune::exercise(text, scope);
  scope.is_real = true;
  autotune::exercise(text, scope);
  scope.is_real = false;
  scope.choices = {"y", "x", "z"};
  autotune::exercise(text, scope);
  return 0;
}
