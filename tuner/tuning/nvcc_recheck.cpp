#include "tuning/nvcc_recheck.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "measure/other_cards.hpp"
#include "selection/compiler_gap.hpp"

namespace autotune {
namespace {

/// One stray time would show a gap that sends every variant to nvcc. So where a result would widen the gap,
/// both compilers' code is timed again, and those times count.
void enter_with_confirmed_gaps(MeasurementQueue& queue, StudyResults& study_results,
                               const std::vector<Result>& results) {
  const Target& target = queue.target();
  const std::vector<double> widest = gaps_on(study_results.table(), target.space.sizes.size()).by_size;
  std::vector<Experiment> repeats;
  for (const Result& result : results) {
    const size_t size = target.space.index_of(result.size);
    const std::optional<Verdict>& before = study_results.table().results_of(result.config).verdicts[size];
    const bool has_both = result.outcome && before && before->compiler == Compiler::nvrtc;
    const double gap = has_both ? gap_between(*before, verdict_of(result)) : 0;
    if (std::isfinite(gap) && gap > widest[size]) {
      repeats.push_back({result.config, result.size, screening_sampling});
    } else {
      study_results.enter({result});
    }
  }
  std::vector<Experiment> comparisons = repeats;
  for (Experiment& comparison : comparisons) comparison.is_probe = comparison.is_for_comparison = true;
  for (const Result& result : queue.run(comparisons)) {
    if (result.outcome && result.outcome->status == Status::ok)
      study_results.table().put(result.config, target.space.index_of(result.size), verdict_of(result));
  }
  study_results.enter(queue.run(repeats));
}

}  // namespace

void recheck_with_nvcc(MeasurementQueue& queue, StudyResults& study_results,
                       const std::set<Config>& configs) {
  const Target& target = queue.target();
  SpaceCompiler& space_compiler = queue.space_compiler();
  if (space_compiler.final_compiler() != Compiler::nvcc) return;
  std::vector<Config> due;
  std::vector<Program> programs;
  for (const Config& config : configs) {
    if (!awaits_nvcc(study_results.table().results_of(config))) continue;
    due.push_back(config);
    programs.push_back(space_compiler.program(config, Compiler::nvcc));
  }
  // A change of compiler within the queue would end a batch early.
  for (const Config& config : due) programs.push_back(space_compiler.program(config, Compiler::nvrtc));
  const std::vector<CompilePool::Result> code = space_compiler.compile(programs);

  std::vector<Experiment> experiments;
  for (size_t i = 0; i < due.size(); ++i) {
    const ResultTable::VariantResults measured = study_results.table().results_of(due[i]);
    const bool is_same = code[i]->has_same_code(*code[due.size() + i]);
    study_results.note_compiled(due[i], *code[i]);
    queue.forget_failure(due[i]);
    for (size_t size = 0; size < measured.verdicts.size(); ++size) {
      const std::optional<Verdict>& verdict = measured.verdicts[size];
      if (verdict && is_same) study_results.enter(due[i], size, *verdict);
      // A variant that was dropped after its first launch is dropped so again, since a first launch is slower
      // than later ones, and only like times can be compared.
      if (measured.is_valid[size] && !is_same)
        experiments.push_back(
            {due[i], target.space.sizes[size], screening_sampling, verdict && verdict->is_rough()});
    }
  }
  enter_with_confirmed_gaps(queue, study_results, queue.run(experiments));
}

void recheck_contenders(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
                        double seconds) {
  const Target& target = queue.target();
  const Stopwatch since_start;
  const ResultTable& result_table = study_results.table();
  queue.space_compiler().end_search();
  const auto is_due = [](const auto& entry) { return awaits_nvcc(entry.second); };
  if (queue.space_compiler().final_compiler() != Compiler::nvcc ||
      std::ranges::none_of(result_table.variants(), is_due))
    return;
  reporter.show_activity("compiling the leaders with nvcc");
  reporter.enter_phase("nvcc");

  // nvcc is slow to start, so whatever the finals are likely to ask for goes into the first round.
  const std::set<Config> leaders = leaders_of(result_table, result_table, target.space);
  std::set<Config> due = sample_for_nvcc(result_table);
  due.merge(contenders_for_nvcc(result_table, target.space.sizes.size()));
  std::vector<Config> likely(due.begin(), due.end());
  likely.insert(likely.end(), leaders.begin(), leaders.end());
  queue.compile_ahead(likely);

  std::set<Config> done;
  do {
    recheck_with_nvcc(queue, study_results, due);
    done.merge(due);
    due = contenders_for_nvcc(result_table, target.space.sizes.size());
    std::erase_if(due, [&](const Config& config) { return done.contains(config); });
  } while (!due.empty() && since_start.seconds() < seconds);
}

bool leave_nvrtc_if_misleading(MeasurementQueue& queue, const ResultTable& table) {
  const Target& target = queue.target();
  constexpr double least_gap = 0.05;
  SpaceCompiler& space_compiler = queue.space_compiler();
  if (target.space.compiler || space_compiler.search_compiler() == space_compiler.final_compiler())
    return false;
  const CompilerGaps gaps = gaps_on(table, target.space.sizes.size());
  const double widest = std::ranges::max(gaps.by_size);
  if (!gaps.has_nvrtc_only_failure && widest < least_gap) return false;
  space_compiler.search_with_final_compiler(
      gaps.has_nvrtc_only_failure
          ? "some variants work only as nvcc compiles them"
          : fmt::format("its code and NVRTC's differ in time by up to {:.0f}%", 100 * widest));
  return true;
}

}  // namespace autotune
