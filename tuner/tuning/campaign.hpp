#pragma once

#include <set>
#include <string>
#include <vector>

#include "measure/failure_text.hpp"
#include "measure/measurement_queue.hpp"
#include "measure/observer.hpp"
#include "records/record.hpp"
#include "selection/result_table.hpp"
#include "store/trials.hpp"
#include "tuning/fingerprint.hpp"

namespace autotune {

/// The tuning of one space on one GPU: what its phases share.
class Campaign {
 public:
  /// Compiles and checks what the space rests on, and takes up the stored trials that still hold.
  Campaign(ProcessPools& pools, const Space& tuned, const std::string& definition, const fs::path& out,
           bool fresh, const Observer& observer);

  const Space& space;
  const Device device;
  const int64_t memory_bytes;  ///< of this card
  const Config default_config;
  MeasurementQueue queue;
  SpaceInputs inputs;
  const Fingerprint fingerprint;               ///< with the files that all variants read
  const std::optional<double> valid_variants;  ///< unknown where counting would take long
  ResultTable result_table;
  /// What other cards of this model know of the same study.
  std::vector<ResultTable> other_cards;
  const Study study;
  TrialLog log;
  PhaseTimer& phase_timer;
  Progress progress;
  /// Why this run's times cannot be trusted, if so.
  std::string disturbance;

  /// Puts a verdict on the board and in the store. It counts as that of the variant's present compiler.
  /// One that names no resources gets those already known.
  void enter(const Config& config, size_t size, Verdict verdict);

  /// MeasurementQueue::poll, with a progress report. A failed set-up at a tuned size ends the run.
  std::vector<Result> poll();
  /// Submits the experiments, and waits for all that is outstanding.
  std::vector<Result> run(const std::vector<Experiment>& experiments);
  /// What a program of this space has cost one process, on average. 0 while all came from the cache.
  double compile_seconds() const;
  /// The GPU's number in this process.
  int ordinal() const { return pools_.gpu.device(); }
  void pause(double seconds);
  /// Says each thing once.
  void warn(const std::string& message);

 private:
  ProcessPools& pools_;
  const Observer& observer_;
  std::set<std::string> warnings_;
  double compile_seconds_before_ = pools_.compilers.seconds_on_programs();
  size_t programs_before_ = pools_.compilers.programs_compiled();
};

Verdict verdict_of(const Outcome& outcome);
/// With the resources of its code. The result must have an outcome.
Verdict verdict_of(const Result& result);

}  // namespace autotune
