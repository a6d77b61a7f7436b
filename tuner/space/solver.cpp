#include "space/solver.hpp"

#include <algorithm>

namespace autotune {
namespace {

Bounds bounds_of_values(const std::vector<int64_t>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  return {low, high};
}

size_t random_index(size_t size, std::mt19937_64& random) {
  return std::uniform_int_distribution<size_t>(0, size - 1)(random);
}

}  // namespace

Solver::Solver(const Space& space, const Device& device, ConstraintProblem problem)
    : space_(&space),
      problem_(std::move(problem)),
      values_(space.bind({}, space.sizes.front(), device)),
      counts_(problem_.levels.size()) {
  for (const int64_t value : values_) bounds_.push_back({value, value});
  for (const Parameter& parameter : space.parameters) {
    bounds_[domains_.size()] = bounds_of_values(parameter.values);
    domains_.push_back(parameter.values);
    is_ascending_.push_back(std::ranges::is_sorted(parameter.values));
  }
  is_unsatisfiable_ = !std::ranges::all_of(problem_.conditions, [&](const Condition& condition) {
    return may_meet(condition, condition.parameters.empty());
  });
  for (int round = 0; round < 8 && !is_unsatisfiable_ && narrow_domains(); ++round) {
  }
  open_bounds_ = bounds_;
}

void Solver::assign(Slot slot, int64_t value) {
  values_[slot] = value;
  bounds_[slot] = {value, value};
}

bool Solver::may_meet(const Condition& condition, bool is_exact) {
  const auto may_meet_clause = [&](const Clause& clause) {
    if (is_exact) {
      const Checked result = value_of(*clause.term, values_);
      return clause.must_fail ? !result.ok : tuned::detail::holds(result);
    }
    const Bounds result = bounds_of(*clause.term, bounds_);
    return clause.must_fail ? result.may_fail : result.may_hold();
  };
  if (!condition.reads_sizes) return may_meet_clause(condition.clauses.front());
  const auto may_meet_at = [&](const Size& size) {
    --budget_;
    for (size_t i = 0; i < size.size(); ++i) assign(space_->size_slot(i), size[i]);
    return std::ranges::all_of(condition.clauses, may_meet_clause);
  };
  return problem_.at_sizes == AtSizes::some ? std::ranges::any_of(space_->sizes, may_meet_at)
                                            : std::ranges::all_of(space_->sizes, may_meet_at);
}

bool Solver::may_meet_all(const std::vector<size_t>& conditions, bool is_exact) {
  return std::ranges::all_of(conditions,
                             [&](size_t i) { return may_meet(problem_.conditions[i], is_exact); });
}

/// Drops the values that fail whatever the other parameters are, and says whether there were any.
bool Solver::narrow_domains() {
  constexpr size_t most_values = 4096;  // beyond this, bisection during the search is cheaper
  bool narrowed = false;
  for (const Level& level : problem_.levels) {
    std::vector<int64_t>& domain = domains_[level.parameter];
    if (domain.size() > most_values) continue;
    const size_t dropped = std::erase_if(domain, [&](int64_t value) {
      assign(level.parameter, value);
      return !may_meet_all(level.completed, false) || !may_meet_all(level.advanced, false);
    });
    is_unsatisfiable_ = domain.empty();
    if (is_unsatisfiable_) return false;
    bounds_[level.parameter] = bounds_of_values(domain);
    narrowed = narrowed || dropped > 0;
  }
  return narrowed;
}

bool Solver::admits(const Level& level, int64_t value) {
  assign(level.parameter, value);
  return may_meet_all(level.completed, true) && may_meet_all(level.advanced, false);
}

/// Returns false if `action` did, or if the budget is spent.
template <typename Action>
bool Solver::for_each_admitted(const Level& level, std::span<const int64_t> values, const Action& action) {
  constexpr size_t short_run = 16;
  if (values.size() <= (shuffle_ != nullptr ? 1 : short_run)) {
    return std::ranges::all_of(
        values, [&](int64_t value) { return --budget_ >= 0 && (!admits(level, value) || action()); });
  }
  if (is_ascending_[level.parameter]) {
    --budget_;
    bounds_[level.parameter] = {values.front(), values.back()};
    if (!may_meet_all(level.completed, false) || !may_meet_all(level.advanced, false)) return true;
  }
  std::span<const int64_t> earlier = values.first(values.size() / 2);
  std::span<const int64_t> later = values.subspan(earlier.size());
  if (shuffle_ != nullptr && random_index(values.size(), *shuffle_) >= earlier.size())
    std::swap(earlier, later);
  return for_each_admitted(level, earlier, action) && for_each_admitted(level, later, action);
}

template <typename Action>
bool Solver::branch(size_t depth, const Action& action) {
  const Level& level = problem_.levels[depth];
  const bool finished = for_each_admitted(level, domains_[level.parameter], action);
  bounds_[level.parameter] = open_bounds_[level.parameter];
  return finished;
}

Solver::Context Solver::context_at(size_t depth) const {
  const std::vector<const Term*>& terms = problem_.levels[depth].context;
  Context context(terms.size());
  for (size_t i = 0; i < terms.size(); ++i) {
    const Checked result = value_of(*terms[i], values_);
    context[i] = result.value;
    if (!result.ok) context.push_back(static_cast<int64_t>(i));
  }
  return context;
}

void Solver::remember(size_t depth, Context context, double count) {
  constexpr size_t most_words = 8 << 20;
  constexpr size_t overhead_words = 10;
  if (remembered_words_ > most_words) return;
  remembered_words_ += context.size() + overhead_words;
  counts_[depth].emplace(std::move(context), count);
}

Config Solver::config() const { return {values_.begin(), values_.begin() + space_->size_slot(0)}; }

bool Solver::visit_from(size_t depth, const Visitor& visit) {
  if (depth == problem_.levels.size()) {
    ++visited_;
    return visit(config());
  }
  if (!counts_[depth].empty()) {
    const auto known = counts_[depth].find(context_at(depth));
    if (known != counts_[depth].end() && known->second == 0) return true;
  }
  const int64_t before = visited_;
  if (!branch(depth, [&] { return visit_from(depth + 1, visit); })) return false;
  if (visited_ == before) remember(depth, context_at(depth), 0);
  return true;
}

double Solver::count_from(size_t depth) {
  if (depth == problem_.levels.size()) return 1;
  Context context = context_at(depth);
  if (const auto known = counts_[depth].find(context); known != counts_[depth].end()) return known->second;
  double total = 0;
  const bool finished = branch(depth, [&] {
    total += count_from(depth + 1);
    return budget_ >= 0;
  });
  if (finished) remember(depth, std::move(context), total);
  return total;
}

void Solver::for_each(const Visitor& visit, Budget budget) {
  budget_ = budget;
  bounds_ = open_bounds_;
  if (!is_unsatisfiable_) visit_from(0, visit);
}

std::optional<Config> Solver::first(Budget budget) {
  std::optional<Config> found;
  for_each(
      [&](const Config& solution) {
        found = solution;
        return false;
      },
      budget);
  return found;
}

std::optional<double> Solver::count(Budget budget) {
  budget_ = budget;
  bounds_ = open_bounds_;
  const double total = is_unsatisfiable_ ? 0 : count_from(0);
  return budget_ >= 0 ? std::optional(total) : std::nullopt;
}

double Solver::estimate_count(std::mt19937_64& random, Budget& budget) {
  budget_ = unlimited;
  bounds_ = open_bounds_;
  double ways = is_unsatisfiable_ ? 0 : 1;
  std::vector<int64_t> admitted;
  for (size_t depth = 0; depth < problem_.levels.size() && ways > 0; ++depth) {
    const Slot parameter = problem_.levels[depth].parameter;
    admitted.clear();
    branch(depth, [&] {
      admitted.push_back(values_[parameter]);
      return true;
    });
    ways *= static_cast<double>(admitted.size());
    if (ways > 0) assign(parameter, admitted[random_index(admitted.size(), random)]);
  }
  budget -= std::max<Budget>(1, unlimited - budget_);
  return ways;
}

std::optional<Config> Solver::try_random(std::mt19937_64& random) {
  if (is_unsatisfiable_) return {};
  for (const Level& level : problem_.levels) {
    const std::vector<int64_t>& domain = domains_[level.parameter];
    assign(level.parameter, domain[random_index(domain.size(), random)]);
    if (!may_meet_all(level.completed, true)) return {};
  }
  return config();
}

Config Solver::draw(std::mt19937_64& random) {
  budget_ = unlimited;
  bounds_ = open_bounds_;
  for (size_t depth = 0; depth < problem_.levels.size(); ++depth) {
    const Slot parameter = problem_.levels[depth].parameter;
    double rank = std::uniform_real_distribution<double>(0, count_from(depth))(random);
    int64_t chosen = 0;
    branch(depth, [&] {
      const double below = count_from(depth + 1);
      if (below > 0) chosen = values_[parameter];
      rank -= below;
      return rank >= 0;
    });
    assign(parameter, chosen);
  }
  return config();
}

std::optional<Config> Solver::first_in_random_order(std::mt19937_64& random) {
  shuffle_ = &random;
  std::optional<Config> found;
  // An unlucky early choice can cost a long search, so restart with a growing budget.
  for (Budget budget = 1 << 12;; budget += budget / 2) {
    found = first(budget);
    if (found || budget_ >= 0) break;
  }
  shuffle_ = nullptr;
  return found;
}

}  // namespace autotune
