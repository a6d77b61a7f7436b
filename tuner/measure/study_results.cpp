#include "measure/study_results.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "measure/other_cards.hpp"
#include "selection/compiler_gap.hpp"

namespace autotune {

StudyResults::StudyResults(MeasurementQueue& queue, SpaceInputs& inputs, const Study& study,
                           const fs::path& out, bool fresh, ProgressReporter& reporter)
    : space_(queue.target().space),
      space_compiler_(queue.space_compiler()),
      inputs_(inputs),
      table_(space_, queue.target().device),
      log_(out, queue.gpu_info().card, study, fresh) {
  log_.for_each_stored([&](const Trial& trial) { load_trial(table_, space_, inputs, trial); });
  if (fresh) return;
  try {
    other_cards_ = read_other_cards(out, queue.gpu_info().card, study, space_, queue.target().device, inputs);
  } catch (const Error& error) {  // another card's file is no reason to stop
    reporter.warn(fmt::format("other cards' trials are left out: {}", error.what()));
  }
  for (const ResultTable& other : other_cards_) table_.borrow_from(other);
}

void StudyResults::enter(const Config& config, size_t size, Verdict verdict) {
  const ResultTable::VariantResults& measured = table_.results_of(config);
  if (!verdict.resources && verdict.status != Status::compile_error) verdict.resources = measured.resources();
  verdict.compiler = space_compiler_.compiler_of(config);
  if (const Verdict* before = measured.verdict_at(size); before != nullptr && !measured.is_borrowed)
    verdict.compiler_gap =
        before->compiler == verdict.compiler ? before->compiler_gap : gap_between(*before, verdict);
  log_.put({space_.describe(config), space_.describe_size(space_.size_at(size)), verdict, 0,
            inputs_.extra_files_of(config)});
  table_.put(config, size, verdict);
}

void StudyResults::enter(const std::vector<Result>& results) {
  for (const Result& result : results) {
    if (result.outcome) enter(result.config, space_.index_of(result.size), verdict_of(result));
  }
}

size_t StudyResults::variants_since_last_finish() {
  const size_t tried = table_.variants_tried();
  return tried - std::min(tried, log_.variants_when_finished());
}

Verdict verdict_of(const Outcome& outcome) {
  return {.status = outcome.status,
          .cause = outcome.cause,
          .time = estimate(outcome.samples_us),
          .disturbed = !outcome.disturbance.empty()};
}

Verdict verdict_of(const Result& result) {
  Verdict verdict = verdict_of(result.outcome.value());
  if (!result.code || result.code->status != Status::ok) return verdict;
  Resources& most = verdict.resources.emplace();
  for (const CompiledKernel& kernel : result.code->kernels) {
    const Resources& own = kernel.resources;
    most = {std::max(most.registers, own.registers), std::max(most.spill_bytes, own.spill_bytes),
            std::max(most.shared_bytes, own.shared_bytes)};
  }
  return verdict;
}

}  // namespace autotune
