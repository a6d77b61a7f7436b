// A space's constraints, arranged as a search tree for the Solver: one level for each parameter.
#pragma once

#include <vector>

#include "expr/term.hpp"
#include "space/space.hpp"

namespace autotune {

/// An expression that must be true. One that overflows or divides by zero counts as false, so clauses can be
/// tested in any order.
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

/// The order in which the Solver assigns values to the parameters.
enum class Order : uint8_t {
  file,
  file_within_groups,  ///< linked parameters are adjacent; the first solution is the same as with `file`
  fastest              ///< in order of appearance in the conditions
};

/// One level of the search tree, at which one parameter gets its value.
struct Level {
  Slot parameter;
  std::vector<size_t> completed{};  ///< the conditions whose last parameter this is
  std::vector<size_t> advanced{};   ///< the other conditions that read it
  /// The largest subexpressions of unfinished conditions that depend only on the levels above. The subtree
  /// from here down depends on the earlier choices only through their values, so these are the key under
  /// which its count is memoized.
  std::vector<const Term*> context{};
};

/// A space's constraints, arranged so that each is tested as soon as its parameters have values.
struct ConstraintProblem {
  ConstraintProblem(const Space& space, const std::vector<Clause>& clauses, AtSizes at, Order order);

  AtSizes at_sizes;
  std::vector<Condition> conditions;
  std::vector<Level> levels;
};

}  // namespace autotune
