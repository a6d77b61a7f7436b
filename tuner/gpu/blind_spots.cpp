#include "gpu/blind_spots.hpp"

#include "gpu/rounding.hpp"

namespace autotune {
namespace {

bool passes_untouched(Problem& problem, const Launch& launch) {
  return !find_mismatch(problem, [&] {
    const ReadyLaunch ready = problem.bind_launch(launch);
    problem.inspector().clear();
    problem.prepare(ready, poisons[0]);
    problem.check(ready, poisons[0]);
    problem.inspector().read();
  });
}

bool passes_results_of(const Draw* other, Problem& problem) {
  if (other == nullptr) return false;
  Inspector& inspector = problem.inspector();
  return !find_mismatch(problem, [&] {
    inspector.clear();
    for (size_t i = 0; i < other->results.size(); ++i) {
      const Expectation& expected = problem.draw().results[i];
      if (!expected.values) continue;
      Elements results = inspector.compared_part(i);
      results.address = other->results[i].values.address();
      inspector.compare(i, results, expected.values.address(), expected, poisons[0]);
    }
    inspector.read();
  });
}

}  // namespace

Outcome find_blind_spots(Problem& problem, const Launch& launch) {
  Outcome outcome{.passes_untouched = passes_untouched(problem, launch),
                  .passes_other_inputs = problem.workload().reference && !problem.workload().checker};
  for (int number = 1; number < draw_count && outcome.passes_other_inputs; ++number)
    outcome.passes_other_inputs = passes_results_of(problem.find_draw(number), problem);
  return outcome;
}

}  // namespace autotune
