// 64-bit arithmetic that detects overflow and division by zero. Such a result has `ok` false, and so has
// everything computed from it. The tuner evaluates expressions with this file, and generated code has a copy.
#pragma once

#ifdef __CUDACC__
#define TUNED_CONSTEXPR __host__ __device__ constexpr
#else
#define TUNED_CONSTEXPR constexpr
#endif

namespace tuned::detail {

/// A 64-bit integer that remembers whether an overflow or a division by zero went into it.
struct Checked {
  Checked() = default;
  [[gnu::always_inline]] TUNED_CONSTEXPR Checked(long long number, long long is_ok = 1)
      : value(number), ok(is_ok) {}
  explicit TUNED_CONSTEXPR operator double() const { return static_cast<double>(value); }

  long long value;
  long long ok;  ///< 0 or 1. A bool would make copies slow in unoptimized code, which is the default of nvcc.
};

constexpr long long highest_integer = 0x7fffffffffffffff;
constexpr long long lowest_integer = -highest_integer - 1;

TUNED_CONSTEXPR Checked failure() { return {0, false}; }
TUNED_CONSTEXPR bool holds(Checked a) { return a.ok && a.value != 0; }
TUNED_CONSTEXPR Checked derived(long long value, Checked a, Checked b) { return {value, a.ok && b.ok}; }
TUNED_CONSTEXPR Checked from_bool(bool value, Checked a, Checked b) { return derived(value ? 1 : 0, a, b); }

TUNED_CONSTEXPR Checked operator+(Checked a, Checked b) {
  const bool fits = b.value < 0 ? a.value >= lowest_integer - b.value : a.value <= highest_integer - b.value;
  return fits ? derived(a.value + b.value, a, b) : failure();
}

TUNED_CONSTEXPR Checked operator-(Checked a, Checked b) {
  const bool fits = b.value < 0 ? a.value <= highest_integer + b.value : a.value >= lowest_integer + b.value;
  return fits ? derived(a.value - b.value, a, b) : failure();
}

[[gnu::cold, gnu::noinline]] TUNED_CONSTEXPR bool large_product_fits(long long a, long long b) {
  if (a == 0 || b == 0) return true;
  if (a > 0) return b > 0 ? a <= highest_integer / b : b >= lowest_integer / a;
  return b > 0 ? a >= lowest_integer / b : a >= highest_integer / b;
}

TUNED_CONSTEXPR Checked operator*(Checked a, Checked b) {
  const bool fits = ((a.value | b.value) >> 31) == 0 || large_product_fits(a.value, b.value);
  return fits ? derived(a.value * b.value, a, b) : failure();
}

TUNED_CONSTEXPR Checked operator/(Checked a, Checked b) {
  if (b.value == 0 || (b.value == -1 && a.value == lowest_integer)) return failure();
  return derived(a.value / b.value, a, b);
}

TUNED_CONSTEXPR Checked operator%(Checked a, Checked b) {
  return b.value == 0 ? failure() : derived(b.value == -1 ? 0 : a.value % b.value, a, b);
}

TUNED_CONSTEXPR Checked floor_div(Checked a, Checked b) {
  const Checked quotient = a / b;
  const bool rounded_up = quotient.ok && a.value % b.value != 0 && (a.value < 0) != (b.value < 0);
  return {quotient.value - (rounded_up ? 1 : 0), quotient.ok};
}

TUNED_CONSTEXPR Checked ceil_div(Checked a, Checked b) {
  const Checked quotient = a / b;
  const bool rounded_down = quotient.ok && a.value % b.value != 0 && (a.value < 0) == (b.value < 0);
  return {quotient.value + (rounded_down ? 1 : 0), quotient.ok};
}

TUNED_CONSTEXPR Checked round_up(Checked a, Checked b) { return ceil_div(a, b) * b; }

TUNED_CONSTEXPR Checked power(Checked base, Checked exponent) {
  if (exponent.value < 0) return failure();
  Checked result = derived(1, base, exponent);
  for (long long rest = exponent.value; rest != 0; rest /= 2) {
    if (rest % 2 != 0) result = result * base;
    base = base * base;
  }
  return result;
}

TUNED_CONSTEXPR Checked operator>>(Checked a, Checked b) {
  return b.value < 0 || b.value > 63 ? failure() : derived(a.value >> b.value, a, b);
}

TUNED_CONSTEXPR Checked operator<<(Checked a, Checked b) {
  if (b.value < 0 || b.value > 63) return failure();
  const auto shifted = static_cast<long long>(static_cast<unsigned long long>(a.value) << b.value);
  return (shifted >> b.value) == a.value ? derived(shifted, a, b) : failure();
}

TUNED_CONSTEXPR Checked operator&(Checked a, Checked b) { return derived(a.value & b.value, a, b); }
TUNED_CONSTEXPR Checked operator|(Checked a, Checked b) { return derived(a.value | b.value, a, b); }
TUNED_CONSTEXPR Checked operator^(Checked a, Checked b) { return derived(a.value ^ b.value, a, b); }
TUNED_CONSTEXPR Checked operator~(Checked a) { return {~a.value, a.ok}; }
TUNED_CONSTEXPR Checked operator-(Checked a) { return 0 - a; }

TUNED_CONSTEXPR Checked operator<(Checked a, Checked b) { return from_bool(a.value < b.value, a, b); }
TUNED_CONSTEXPR Checked operator<=(Checked a, Checked b) { return from_bool(a.value <= b.value, a, b); }
TUNED_CONSTEXPR Checked operator>(Checked a, Checked b) { return b < a; }
TUNED_CONSTEXPR Checked operator>=(Checked a, Checked b) { return b <= a; }
TUNED_CONSTEXPR Checked operator==(Checked a, Checked b) { return from_bool(a.value == b.value, a, b); }
TUNED_CONSTEXPR Checked operator!=(Checked a, Checked b) { return from_bool(a.value != b.value, a, b); }
TUNED_CONSTEXPR Checked minimum(Checked a, Checked b) {
  return derived((a.value < b.value ? a : b).value, a, b);
}
TUNED_CONSTEXPR Checked maximum(Checked a, Checked b) {
  return derived((a.value < b.value ? b : a).value, a, b);
}
TUNED_CONSTEXPR Checked is_pow2(Checked a) {
  return from_bool(a.value > 0 && (a.value & (a.value - 1)) == 0, a, a);
}

// `?:`, `&&` and `||`. All operands are computed, but one that C++ would skip cannot make the result fail.
TUNED_CONSTEXPR Checked choose(Checked test, Checked a, Checked b) {
  if (!test.ok) return failure();
  return test.value != 0 ? a : b;
}
TUNED_CONSTEXPR Checked operator!(Checked a) { return a == 0; }
TUNED_CONSTEXPR Checked operator&&(Checked a, Checked b) { return choose(a, b != 0, 0); }
TUNED_CONSTEXPR Checked operator||(Checked a, Checked b) { return choose(a, 1, b != 0); }

}  // namespace tuned::detail

#undef TUNED_CONSTEXPR
