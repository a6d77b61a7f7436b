// Backtracking over a space's parameters. A condition is tested on bounds as each of its parameters gets a
// value, and exactly after the last. Subtrees with equal contexts are counted, or found barren, only once.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <random>
#include <unordered_map>

#include "expr/bounds.hpp"
#include "space/constraint_problem.hpp"

namespace autotune {

class Solver {
 public:
  /// In values tried.
  using Budget = int64_t;
  static constexpr Budget unlimited = std::numeric_limits<Budget>::max();
  using Visitor = std::function<bool(const Config&)>;

  Solver(const Space& space, const Device& device, ConstraintProblem problem);

  /// Visits solutions in the order of the levels, until `visit` returns false or the budget is spent.
  void for_each(const Visitor& visit, Budget budget = unlimited);
  std::optional<Config> first(Budget budget = unlimited);
  /// Nothing if the budget is spent first.
  std::optional<double> count(Budget budget = unlimited);

  /// One random way down the tree, as the product of the choices that it had. The mean of many is the count
  /// (Knuth, 1975). It takes what it spends from `budget`, and may overdraw it.
  double probe(std::mt19937_64& random, Budget& budget);
  /// Whether the last search ended because its budget did.
  bool gave_up() const { return budget_ < 0; }

  /// One uniform draw, which may miss.
  std::optional<Config> guess(std::mt19937_64& random);
  /// A uniform solution. count() must have found some.
  Config draw(std::mt19937_64& random);
  /// The first solution with each parameter's values in a random order, which is less than uniform.
  std::optional<Config> wander(std::mt19937_64& random);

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
  std::vector<std::vector<int64_t>> domains_;  ///< of each parameter
  std::vector<bool> is_ascending_;
  std::vector<int64_t> values_;
  std::vector<Bounds> bounds_;       ///< of each slot, given the choices so far
  std::vector<Bounds> open_bounds_;  ///< given none
  std::vector<std::unordered_map<Context, double, ContextHash>> counts_;  ///< for each level
  size_t remembered_words_ = 0;
  bool is_hopeless_ = false;
  Budget budget_ = unlimited;
  int64_t visited_ = 0;
  std::mt19937_64* shuffle_ = nullptr;
};

}  // namespace autotune
