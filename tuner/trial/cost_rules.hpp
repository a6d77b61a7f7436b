// The arithmetic of a row's cost model. The tuner fits the models with it, and the header has a copy of this
// file.
//
// A model estimates a launch's time as a sum of terms, each a weight times some sizes and a measure of the
// grid. A correction then follows the caches and the alignment, which no such term can. Only the order of the
// rows' costs means anything.
#pragma once

namespace tuned::detail {

/// Maps any size to a positive number, keeping the order, so that sizes below 1 can be compared by ratio too.
constexpr double magnitude(long long size) {
  return size >= 1 ? static_cast<double>(size) : 1 / (2 - static_cast<double>(size));
}

/// How a launch's blocks fill the GPU.
struct GridLoad {
  double blocks;
  double blocks_per_sm;  ///< on the SM that gets the most
  double waves;          ///< how many times that SM is filled
};

/// `occupancy` is how many blocks an SM holds at a time.
constexpr GridLoad load_of(long long blocks, long long occupancy, long long sm_count) {
  if (blocks < 1) return {};
  // All rows share the reciprocal, which spares each a slow division.
  const long long per_sm =
      static_cast<long long>((static_cast<double>(blocks) - 0.5) * (1 / static_cast<double>(sm_count))) + 1;
  const long long waves = (per_sm - 1) / occupancy + 1;
  return {static_cast<double>(blocks), static_cast<double>(per_sm), static_cast<double>(waves)};
}

/// The logarithm to base 2: exact at powers of two, and a straight line between them.
constexpr double doublings(long long size) {
  if (size < 1) return 0;
  int whole = 0;
  for (int bits = 32; bits > 0; bits /= 2) whole += (size >> (whole + bits)) != 0 ? bits : 0;
  return whole - 1 + static_cast<double>(size) / static_cast<double>(1LL << whole);
}

constexpr bool is_ragged(long long size) { return size % 8 != 0; }

/// A curve has a value at 1, 4, 16 and so on. It is straight between those, and level beyond the last.
inline constexpr int doublings_per_value = 2;

/// A place on a curve.
struct CurvePlace {
  int before;       ///< the index of the value to its left
  double fraction;  ///< of the way to the next

  constexpr double on(const double* curve) const {
    return curve[before] + fraction * (curve[before + 1] - curve[before]);
  }
};

/// For curves of two or more values.
constexpr CurvePlace place_on_curves(double doubled, int values) {
  const double place = doubled / doublings_per_value;
  if (place >= values - 1) return {values - 2, 1};
  const int before = static_cast<int>(place);
  return {before, place - before};
}

/// The cost of a row that cannot take the size.
inline constexpr double endless_cost = 1e300;

/// Always positive.
constexpr double corrected_cost(double terms, double correction) {
  return (terms + 1e-3) * (correction > -0.9 ? 1 + correction : 0.1);
}

}  // namespace tuned::detail
