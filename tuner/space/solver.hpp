// A backtracking search over a space's parameters. A condition is tested by interval arithmetic as each of
// its parameters gets a value, and exactly after the last. The number of solutions in a subtree is memoized
// under its Level::context.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <random>
#include <unordered_map>

#include "expr/bounds.hpp"
#include "space/constraint_problem.hpp"

namespace autotune {

/// Lists, counts or samples the variants that meet the constraints, by backtracking.
class Solver {
 public:
  /// A limit on a search's work, counted in values tried.
  using Budget = int64_t;
  static constexpr Budget unlimited = std::numeric_limits<Budget>::max();
  using Visitor = std::function<bool(const Config&)>;

  Solver(const Space& space, const Device& device, ConstraintProblem problem);

  /// Visits solutions in the order of the levels, until `visit` returns false or the budget is spent.
  void for_each(const Visitor& visit, Budget budget = unlimited);
  std::optional<Config> first(Budget budget = unlimited);
  /// Nothing if the budget is spent first.
  std::optional<double> count(Budget budget = unlimited);

  /// Follows one random path down the tree, and returns the product of the numbers of choices along it. The
  /// mean of many such products estimates the number of solutions (Knuth, 1975). Subtracts its work from
  /// `budget`, which may become negative.
  double estimate_count(std::mt19937_64& random, Budget& budget);
  /// Whether the last search ended because its budget did.
  bool gave_up() const { return budget_ < 0; }

  /// Picks each parameter's value uniformly at random. Returns nothing if that is not a solution.
  std::optional<Config> try_random(std::mt19937_64& random);
  /// A uniformly random solution. count() must have returned a positive number.
  Config draw(std::mt19937_64& random);
  /// The first solution found when each parameter's values are tried in random order. It needs no count, but
  /// is not uniform.
  std::optional<Config> first_in_random_order(std::mt19937_64& random);

 private:
  using Context = std::vector<int64_t>;
  struct ContextHash {
    size_t operator()(const Context& context) const {
      return std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(context.data()), std::span(context).size_bytes()});
    }
  };

  void assign(Slot slot, int64_t value);
  bool may_meet(const Condition& condition, bool is_exact);
  bool may_meet_all(const std::vector<size_t>& conditions, bool is_exact);
  bool narrow_domains();
  bool admits(const Level& level, int64_t value);
  template <typename Action>
  bool for_each_admitted(const Level& level, std::span<const int64_t> values, const Action& action);
  template <typename Action>
  bool branch(size_t depth, const Action& action);
  Context context_at(size_t depth) const;
  void remember(size_t depth, Context context, double count);
  bool visit_from(size_t depth, const Visitor& visit);
  double count_from(size_t depth);
  Config config() const;

  const Space* space_;
  ConstraintProblem problem_;
  std::vector<std::vector<int64_t>> domains_;  ///< each parameter's possible values
  std::vector<bool> is_ascending_;
  std::vector<int64_t> values_;
  std::vector<Bounds> bounds_;       ///< of each slot, given the choices so far
  std::vector<Bounds> open_bounds_;  ///< the same before any choice
  std::vector<std::unordered_map<Context, double, ContextHash>> counts_;  ///< memoized, for each level
  size_t remembered_words_ = 0;
  bool is_unsatisfiable_ = false;
  Budget budget_ = unlimited;
  int64_t visited_ = 0;
  std::mt19937_64* shuffle_ = nullptr;
};

}  // namespace autotune
