#include "space/valid_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "expr/names.hpp"
#include "space/solver.hpp"

namespace autotune {
namespace {

constexpr Solver::Budget quick_budget = 1'000'000;

/// The first of the expressions that is false, or null.
const Expression* first_broken(const std::vector<Expression>& rules, std::span<const int64_t> values) {
  const auto broken =
      std::ranges::find_if(rules, [&](const Expression& rule) { return rule.evaluate(values) == 0; });
  return broken == rules.end() ? nullptr : &*broken;
}

std::vector<Clause> first_clauses(const Space& space, size_t count) {
  std::vector<Clause> clauses;
  clauses.reserve(count);
  for (size_t i = 0; i < count; ++i) clauses.push_back({&space.constraints[i].root()});
  return clauses;
}

Solver solver_of(const Space& space, const Device& device, AtSizes at, Order order) {
  return {space, device, ConstraintProblem(space, first_clauses(space, space.constraints.size()), at, order)};
}

/// The solver tests constraints in any order and treats an arithmetic error as false, so it would hide such
/// errors. This searches for a configuration that passes the constraints before some constraint and makes
/// that one overflow or divide by zero, and throws its error.
void refuse_unguarded_errors(const Space& space, const Device& device) {
  for (size_t i = 0; i < space.constraints.size(); ++i) {
    std::vector<Clause> clauses{{&space.constraints[i].root(), true}};
    const auto witness = [&] {
      return Solver(space, device, ConstraintProblem(space, clauses, AtSizes::some, Order::fastest))
          .first(quick_budget / 10);
    };
    if (!witness()) continue;
    std::ranges::copy(first_clauses(space, i), std::back_inserter(clauses));
    if (const std::optional<Config> config = witness()) {
      for (const Size& size : space.sizes) is_valid_at(space, *config, size, device);  // throws
    }
  }
}

/// Throws if no configuration meets the constraints, naming the first constraint that leaves none. Returns
/// false if the budget runs out before that is known.
bool refuse_if_none(const Space& space, const Device& device, AtSizes at, int64_t max_steps) {
  Solver solver = solver_of(space, device, at, Order::fastest);
  if (solver.first(max_steps)) return true;
  if (solver.gave_up()) return false;
  const auto are_too_many = [&](size_t count) {
    Solver part(space, device, ConstraintProblem(space, first_clauses(space, count), at, Order::fastest));
    return !part.first(max_steps) && !part.gave_up();
  };
  size_t count = 1;
  while (count < space.constraints.size() && !are_too_many(count)) ++count;
  const Expression& last = space.constraints[count - 1];
  throw InputError(
      last.where(),
      at == AtSizes::some
          ? fmt::format("no valid variant: the constraint {} removed the last one; "
                        "loosen it, or add values",
                        excerpt(last.text()))
          : fmt::format(
                "no variant is valid at every size, as the default must be: the constraint {} removed the "
                "last one; add a value that suits all sizes, or tune them in separate spaces",
                excerpt(last.text())));
}

/// The solver is slow with many sizes, so it gets only the shapes, and then each size at which its answer is
/// not valid.
Config default_among_shapes(const Space& space, const Device& device, int64_t max_steps) {
  for (Space wide = space.with_shapes_as_sizes();;) {
    Config config = default_config(wide, device, max_steps);
    const auto missed = std::ranges::find_if(*space.served_sizes, [&](const Size& size) {
      return space.may_measure(size) && size_is_allowed(space, size, device) &&
             !is_valid_at(space, config, size, device);
    });
    if (missed == space.served_sizes->end()) return config;
    wide.sizes.push_back(*missed);
  }
}

}  // namespace

bool is_valid_throughout(const Space& space, const Config& config, const Config& default_config,
                         const Device& device) {
  // As in the header, a constraint that overflows is broken.
  const auto is_valid = [&](const Config& tried, const Size& size) {
    try {
      return is_valid_at(space, tried, size, device);
    } catch (const InputError&) {
      return false;
    }
  };
  return std::ranges::all_of(*space.served_sizes, [&](const Size& size) {
    return is_valid(config, size) || !is_valid(default_config, size);
  });
}

bool size_is_allowed(const Space& space, const Size& size, const Device& device) {
  return first_broken(space.requirements, space.bind({}, size, device)) == nullptr;
}

bool is_valid_at(const Space& space, const Config& config, const Size& size, const Device& device) {
  return first_broken(space.constraints, space.bind(config, size, device)) == nullptr;
}

Config default_config(const Space& space, const Device& device, int64_t max_steps) {
  if (space.has_shapes()) return default_among_shapes(space, device, max_steps);
  for (const Size& size : space.sizes) {
    const std::vector<int64_t> values = space.bind({}, size, device);
    if (const Expression* broken = first_broken(space.requirements, values)) {
      throw broken->error(values, "is required, but does not hold",
                          "change the sizes or `requires`, or leave that size out with `measure.where`");
    }
  }
  refuse_unguarded_errors(space, device);
  if (!space.stated_default) {
    Solver solver = solver_of(space, device, AtSizes::every, Order::file_within_groups);
    if (const std::optional<Config> first = solver.first(quick_budget)) return *first;
    // Order::fastest proves more quickly that there is no valid variant, so try that before searching on.
    if (refuse_if_none(space, device, AtSizes::some, max_steps) &&
        refuse_if_none(space, device, AtSizes::every, max_steps)) {
      if (const std::optional<Config> first = solver.first(max_steps)) return *first;
    }
    throw InputError(space.default_where,
                     "a long search found no variant to be the default, and there may be none: the "
                     "constraints link too many parameters; state one as `default`, or loosen them");
  }
  for (const Size& size : space.sizes) {
    const Expression* broken =
        first_broken(space.constraints, space.bind(*space.stated_default, size, device));
    if (broken == nullptr) continue;
    refuse_if_none(space, device, AtSizes::some, max_steps);
    throw InputError(
        space.default_where,
        fmt::format("the default breaks the constraint {}{}; choose one that is valid at every size",
                    excerpt(broken->text()), at_size(space.describe_size(size))));
  }
  return *space.stated_default;
}

struct ValidSet::Plan {
  Plan(const Space& of, const Device& on)
      : space(of), device(on), solver(solver_of(of, on, AtSizes::some, Order::fastest)) {}

  std::optional<double> quick_count() const {
    if (!has_tried_counting) total = solver.count(quick_budget);
    has_tried_counting = true;
    return total;
  }

  const Space& space;
  Device device;
  mutable std::mutex mutex;  ///< guards the members below, which copies of a ValidSet share
  mutable Solver solver;
  mutable bool has_tried_counting = false;
  mutable std::optional<double> total;
};

ValidSet::ValidSet(const Space& space, const Device& device)
    : plan_(std::make_shared<const Plan>(space, device)) {
  refuse_unguarded_errors(space, device);
}

double ValidSet::combinations() const {
  double product = 1;
  for (const Parameter& parameter : plan_->space.parameters)
    product *= static_cast<double>(parameter.values.size());
  return product;
}

ValidCount ValidSet::count(int64_t max_steps) const {
  const std::scoped_lock lock(plan_->mutex);
  if (const std::optional<double> total = plan_->solver.count(max_steps)) return {.value = *total};

  // Seeded, so that the same space always gets the same answer.
  std::mt19937_64 random(1);
  double probes = 0;
  double hits = 0;
  double sum = 0;
  double sum_of_squares = 0;
  for (Solver::Budget budget = max_steps / 10; budget > 0; ++probes) {
    const double ways = plan_->solver.estimate_count(random, budget);
    hits += ways > 0 ? 1 : 0;
    sum += ways;
    sum_of_squares += ways * ways;
  }
  constexpr double fewest_hits = 10;
  if (hits < fewest_hits) return {.value = NAN, .is_exact = false};
  const double mean = sum / probes;
  const double variance = std::max(0.0, sum_of_squares - sum * mean) / (probes - 1);
  return {.value = mean, .is_exact = false, .error = 2 * std::sqrt(variance / probes)};
}

std::optional<double> ValidSet::count_if_quick() const {
  const std::scoped_lock lock(plan_->mutex);
  return plan_->quick_count();
}

bool ValidSet::contains(const Config& config) const {
  const Space& space = plan_->space;
  const auto is_listed = [](int64_t value, const Parameter& parameter) {
    return std::ranges::find(parameter.values, value) != parameter.values.end();
  };
  return std::ranges::equal(config, space.parameters, is_listed) &&
         std::ranges::any_of(
             space.sizes, [&](const Size& size) { return is_valid_at(space, config, size, plan_->device); });
}

void ValidSet::for_each(const std::function<bool(const Config&)>& visit) const {
  if (!solver_of(plan_->space, plan_->device, AtSizes::some, Order::fastest).first()) return;
  solver_of(plan_->space, plan_->device, AtSizes::some, Order::file).for_each(visit);
}

std::optional<Config> ValidSet::sample(std::mt19937_64& random) const {
  const std::scoped_lock lock(plan_->mutex);
  constexpr int guesses = 500;
  for (int i = 0; i < guesses; ++i) {
    if (std::optional<Config> config = plan_->solver.try_random(random)) return config;
  }
  const std::optional<double> total = plan_->quick_count();
  if (!total) return plan_->solver.first_in_random_order(random);
  return *total > 0 ? std::optional(plan_->solver.draw(random)) : std::nullopt;
}

}  // namespace autotune
