#pragma once

#include "measure/fingerprint.hpp"
#include "measure/measurement_queue.hpp"
#include "measure/progress_reporter.hpp"
#include "selection/result_table.hpp"
#include "store/trials.hpp"

namespace autotune {

/// The verdicts of one study. Each new one goes both into a table in memory and into the store.
class StudyResults {
 public:
  /// Starts from the stored trials that still hold, unless `fresh`. `inputs` must outlive it.
  StudyResults(MeasurementQueue& queue, SpaceInputs& inputs, const Study& study, const fs::path& out,
               bool fresh, ProgressReporter& reporter);

  ResultTable& table() { return table_; }
  /// What other cards of this model have measured in the same study.
  const std::vector<ResultTable>& other_cards() const { return other_cards_; }

  /// The verdict counts for the compiler that the variant has at present. If it names no resources, it keeps
  /// those that are known.
  void enter(const Config& config, size_t size, Verdict verdict);
  /// The results must be of tuned sizes or shapes. Those that were not run are left out.
  void enter(const std::vector<Result>& results);

  /// Notes which files the variant reads, so that its trials are stored with them.
  void note_compiled(const Config& config, const Compiled& code) {
    if (code.inputs) inputs_.note_compiled(config, *code.inputs);
  }

  /// How many variants have been screened since the last run that went to its end.
  size_t variants_since_last_finish();
  /// Whether the tried variants are as many as when that run ended.
  bool is_as_last_finished() { return table_.variants_tried() == log_.variants_when_finished(); }
  /// Notes in the store that this run has gone to its end, and with which winners.
  void finish(const std::vector<Winner>& winners) { log_.finish(table_.variants_tried(), winners); }

 private:
  const Space& space_;
  const SpaceCompiler& space_compiler_;
  SpaceInputs& inputs_;
  ResultTable table_;
  std::vector<ResultTable> other_cards_;
  TrialLog log_;
};

Verdict verdict_of(const Outcome& outcome);
/// With the resources of its code. The result must have an outcome.
Verdict verdict_of(const Result& result);

}  // namespace autotune
