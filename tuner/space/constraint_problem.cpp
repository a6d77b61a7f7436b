#include "space/constraint_problem.hpp"

#include <algorithm>

namespace autotune {
namespace {

std::vector<Condition> conditions_of(const Space& space, const std::vector<Clause>& clauses, AtSizes at) {
  std::vector<Condition> conditions;
  for (const Clause& clause : clauses) {
    std::vector<Slot> slots;
    collect_slots(*clause.term, slots);
    const bool reads_sizes = space.sizes.size() > 1 && std::ranges::any_of(slots, [&](Slot slot) {
                               return slot >= space.size_slot(0) && slot < space.device_slot(0);
                             });
    // Clauses that read sizes must all hold at the same size, so they form one condition.
    const auto shared = std::ranges::find(conditions, true, &Condition::reads_sizes);
    const bool joins = reads_sizes && at == AtSizes::some && shared != conditions.end();
    Condition& condition = joins ? *shared : conditions.emplace_back(Condition{.reads_sizes = reads_sizes});
    condition.clauses.push_back(clause);
    collect_slots(*clause.term, condition.parameters);
    std::erase_if(condition.parameters, [&](Slot slot) { return slot >= space.size_slot(0); });
  }
  return conditions;
}

std::vector<Slot> binding_order(size_t parameters, std::vector<Condition> waiting, Order wanted) {
  std::vector<Slot> order;
  const auto is_placed = [&](Slot slot) { return std::ranges::find(order, slot) != order.end(); };
  const auto is_tied = [&](const Condition& condition) {
    return std::ranges::any_of(condition.parameters, is_placed);
  };
  while (wanted != Order::file && !waiting.empty()) {
    const auto group_start = std::ssize(order);
    for (auto next = waiting.begin(); next != waiting.end(); next = std::ranges::find_if(waiting, is_tied)) {
      std::ranges::remove_copy_if(next->parameters, std::back_inserter(order), is_placed);
      waiting.erase(next);
    }
    if (wanted == Order::file_within_groups) std::sort(order.begin() + group_start, order.end());
  }
  for (Slot slot = 0; order.size() < parameters; ++slot) {
    if (!is_placed(slot)) order.push_back(slot);
  }
  return order;
}

/// Returns the first level at which the term's value is known, or 0 for a constant. Also adds each operand to
/// the context of the levels at which the operand is known and the term is not.
size_t note_context(const Term& term, const std::vector<size_t>& known_from, std::vector<Level>& levels) {
  if (term.kind == Term::Kind::slot) return known_from[term.value];
  std::vector<size_t> operands;
  operands.reserve(term.operands.size());
  for (const Term& operand : term.operands) operands.push_back(note_context(operand, known_from, levels));
  const size_t known = operands.empty() ? 0 : std::ranges::max(operands);
  for (size_t i = 0; i < operands.size(); ++i) {
    for (size_t level = operands[i]; level > 0 && level < known; ++level) {
      levels[level].context.push_back(&term.operands[i]);
    }
  }
  return known;
}

}  // namespace

ConstraintProblem::ConstraintProblem(const Space& space, const std::vector<Clause>& clauses, AtSizes at,
                                     Order order)
    : at_sizes(at), conditions(conditions_of(space, clauses, at)) {
  std::vector<size_t> known_from(space.index_slot() + 1);
  for (const Slot parameter : binding_order(space.parameters.size(), conditions, order)) {
    levels.push_back({parameter});
    known_from[parameter] = levels.size();
  }
  for (size_t i = 0; i < conditions.size(); ++i) {
    const Condition& condition = conditions[i];
    size_t finished = 0;
    for (const Slot parameter : condition.parameters) finished = std::max(finished, known_from[parameter]);
    for (const Slot parameter : condition.parameters) {
      Level& level = levels[known_from[parameter] - 1];
      (known_from[parameter] == finished ? level.completed : level.advanced).push_back(i);
    }
    // Sizes get their values only while a condition is tested, so a term that reads a size is never known
    // earlier.
    std::fill(known_from.begin() + space.size_slot(0), known_from.begin() + space.device_slot(0),
              condition.reads_sizes ? finished : 0);
    for (const Clause& clause : condition.clauses) {
      for (size_t level = note_context(*clause.term, known_from, levels); level > 0 && level < finished;
           ++level) {
        levels[level].context.push_back(clause.term);
      }
    }
  }
}

}  // namespace autotune
