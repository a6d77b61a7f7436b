// A question about a space's configurations, laid out for the Solver.
#pragma once

#include <vector>

#include "expr/term.hpp"
#include "space/space.hpp"

namespace autotune {

/// An expression that must hold. One that overflows or divides by zero does not, so order is irrelevant.
struct Clause {
  const Term* term;
  bool must_fail = false;  ///< it must overflow or divide by zero instead
};

enum class AtSizes : uint8_t { some, every };

/// Clauses that must be met together.
struct Condition {
  std::vector<Clause> clauses{};
  std::vector<Slot> parameters{};  ///< in order of appearance
  bool reads_sizes = false;
};

/// In which order parameters get their values.
enum class Order : uint8_t {
  file,
  file_within_groups,  ///< those that conditions tie together are adjacent; the first solution stays the same
  fastest              ///< as the conditions name them
};

/// The choice of one parameter's value.
struct Level {
  Slot parameter;
  std::vector<size_t> completed{};  ///< the conditions whose last parameter this is
  std::vector<size_t> advanced{};   ///< the others that read it
  /// The largest terms of unfinished conditions that the levels above decide. Their values are all that this
  /// level and those below can know of the choices above.
  std::vector<const Term*> context{};
};

struct ConstraintProblem {
  ConstraintProblem(const Space& space, const std::vector<Clause>& clauses, AtSizes at, Order order);

  AtSizes at_sizes;
  std::vector<Condition> conditions;
  std::vector<Level> levels;
};

}  // namespace autotune
