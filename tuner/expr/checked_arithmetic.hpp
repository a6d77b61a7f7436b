// 64-bit arithmetic in which overflow and division by zero give a value that is not ok, as does all that is
// computed from one. The tuner evaluates with these functions, and generated code holds a copy of them.
#ifndef TUNED_CHECKED_ARITHMETIC_HPP
#define TUNED_CHECKED_ARITHMETIC_HPP

#ifdef __CUDACC__
#define TUNED_CONSTEXPR __host__ __device__ constexpr
#else
#define TUNED_CONSTEXPR constexpr
#endif

namespace tuned::detail {

struct Checked {
  long long value;
  bool ok;
};

constexpr long long highest_integer = 0x7fffffffffffffff;
constexpr long long lowest_integer = -highest_integer - 1;

TUNED_CONSTEXPR Checked exactly(long long value) { return {value, true}; }
TUNED_CONSTEXPR Checked failure() { return {0, false}; }
TUNED_CONSTEXPR bool holds(Checked a) { return a.ok && a.value != 0; }
TUNED_CONSTEXPR Checked derived(long long value, Checked a, Checked b) { return {value, a.ok && b.ok}; }
TUNED_CONSTEXPR Checked verdict(bool value, Checked a, Checked b) { return derived(value ? 1 : 0, a, b); }

TUNED_CONSTEXPR Checked add(Checked a, Checked b) {
  const bool fits = b.value < 0 ? a.value >= lowest_integer - b.value : a.value <= highest_integer - b.value;
  return fits ? derived(a.value + b.value, a, b) : failure();
}

TUNED_CONSTEXPR Checked subtract(Checked a, Checked b) {
  const bool fits = b.value < 0 ? a.value <= highest_integer + b.value : a.value >= lowest_integer + b.value;
  return fits ? derived(a.value - b.value, a, b) : failure();
}

[[gnu::cold, gnu::noinline]] TUNED_CONSTEXPR bool large_product_fits(long long a, long long b) {
  if (a == 0 || b == 0) return true;
  if (a > 0) return b > 0 ? a <= highest_integer / b : b >= lowest_integer / a;
  return b > 0 ? a >= lowest_integer / b : a >= highest_integer / b;
}

TUNED_CONSTEXPR Checked multiply(Checked a, Checked b) {
  const bool fits = ((a.value | b.value) >> 31) == 0 || large_product_fits(a.value, b.value);
  return fits ? derived(a.value * b.value, a, b) : failure();
}

TUNED_CONSTEXPR Checked divide(Checked a, Checked b) {
  if (b.value == 0 || (b.value == -1 && a.value == lowest_integer)) return failure();
  return derived(a.value / b.value, a, b);
}

TUNED_CONSTEXPR Checked modulo(Checked a, Checked b) {
  return b.value == 0 ? failure() : derived(b.value == -1 ? 0 : a.value % b.value, a, b);
}

TUNED_CONSTEXPR Checked floor_div(Checked a, Checked b) {
  const Checked quotient = divide(a, b);
  const bool rounded_up = quotient.ok && a.value % b.value != 0 && (a.value < 0) != (b.value < 0);
  return {quotient.value - (rounded_up ? 1 : 0), quotient.ok};
}

TUNED_CONSTEXPR Checked ceil_div(Checked a, Checked b) {
  const Checked quotient = divide(a, b);
  const bool rounded_down = quotient.ok && a.value % b.value != 0 && (a.value < 0) == (b.value < 0);
  return {quotient.value + (rounded_down ? 1 : 0), quotient.ok};
}

TUNED_CONSTEXPR Checked round_up(Checked a, Checked b) { return multiply(ceil_div(a, b), b); }

TUNED_CONSTEXPR Checked power(Checked base, Checked exponent) {
  if (exponent.value < 0) return failure();
  Checked result = derived(1, base, exponent);
  for (long long rest = exponent.value; rest != 0; rest /= 2) {
    if (rest % 2 != 0) result = multiply(result, base);
    base = multiply(base, base);
  }
  return result;
}

TUNED_CONSTEXPR Checked shift_right(Checked a, Checked b) {
  return b.value < 0 || b.value > 63 ? failure() : derived(a.value >> b.value, a, b);
}

TUNED_CONSTEXPR Checked shift_left(Checked a, Checked b) {
  if (b.value < 0 || b.value > 63) return failure();
  const auto shifted = static_cast<long long>(static_cast<unsigned long long>(a.value) << b.value);
  return (shifted >> b.value) == a.value ? derived(shifted, a, b) : failure();
}

TUNED_CONSTEXPR Checked bitwise_and(Checked a, Checked b) { return derived(a.value & b.value, a, b); }
TUNED_CONSTEXPR Checked bitwise_or(Checked a, Checked b) { return derived(a.value | b.value, a, b); }
TUNED_CONSTEXPR Checked bitwise_xor(Checked a, Checked b) { return derived(a.value ^ b.value, a, b); }
TUNED_CONSTEXPR Checked bitwise_not(Checked a) { return {~a.value, a.ok}; }
TUNED_CONSTEXPR Checked negative(Checked a) { return subtract(exactly(0), a); }

TUNED_CONSTEXPR Checked below(Checked a, Checked b) { return verdict(a.value < b.value, a, b); }
TUNED_CONSTEXPR Checked at_most(Checked a, Checked b) { return verdict(a.value <= b.value, a, b); }
TUNED_CONSTEXPR Checked above(Checked a, Checked b) { return below(b, a); }
TUNED_CONSTEXPR Checked at_least(Checked a, Checked b) { return at_most(b, a); }
TUNED_CONSTEXPR Checked equal(Checked a, Checked b) { return verdict(a.value == b.value, a, b); }
TUNED_CONSTEXPR Checked unequal(Checked a, Checked b) { return verdict(a.value != b.value, a, b); }
TUNED_CONSTEXPR Checked minimum(Checked a, Checked b) {
  return derived((a.value < b.value ? a : b).value, a, b);
}
TUNED_CONSTEXPR Checked maximum(Checked a, Checked b) {
  return derived((a.value < b.value ? b : a).value, a, b);
}
TUNED_CONSTEXPR Checked is_pow2(Checked a) {
  return verdict(a.value > 0 && (a.value & (a.value - 1)) == 0, a, a);
}

// As in C++, an error in an operand that would be skipped does not count.
TUNED_CONSTEXPR Checked choose(Checked test, Checked a, Checked b) {
  if (!test.ok) return failure();
  return test.value != 0 ? a : b;
}
TUNED_CONSTEXPR Checked truth(Checked a) { return unequal(a, exactly(0)); }
TUNED_CONSTEXPR Checked logical_not(Checked a) { return equal(a, exactly(0)); }
TUNED_CONSTEXPR Checked logical_and(Checked a, Checked b) { return choose(a, truth(b), exactly(0)); }
TUNED_CONSTEXPR Checked logical_or(Checked a, Checked b) { return choose(a, exactly(1), truth(b)); }

}  // namespace tuned::detail

#undef TUNED_CONSTEXPR
#endif
