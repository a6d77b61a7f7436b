#pragma once

#include <map>
#include <random>
#include <vector>

#include "checks/finalist_checks.hpp"
#include "selection/changes.hpp"
#include "selection/finals.hpp"
#include "tuning/screening.hpp"

namespace autotune {

/// Carries out the steps of the finals on the GPU.
class FinalsRunner {
 public:
  FinalsRunner(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
               FinalistChecks& checks, uint64_t seed);

  /// Until every race is settled among variants that are right. Throws AnswerIsNo if a size is left without
  /// one.
  void settle(Finals& finals);
  /// Gives the entries a finalist's checks, and returns the successes among their runs of checked launches.
  std::vector<Result> check(const std::vector<Finalist>& entries);
  /// The times of two variants on fresh samples, at any size. Nothing if either fails there.
  std::optional<std::pair<Estimate, Estimate>> head_to_head(const Config& first, const Config& second,
                                                            const Size& size, int rounds);

  const OutputHashes& output_hashes() const { return output_hashes_; }
  /// Why the times cannot be trusted, if so.
  const std::string& disturbance() const { return disturbance_; }
  /// Where short launches could not be timed as the space asks.
  const std::set<std::string>& notes() const { return notes_; }

 private:
  void note_obstacle(const Outcome& outcome);
  void admit(Finals& finals, const std::vector<Finalist>& entries);
  std::vector<Result> sample(const std::vector<Finalist>& entries, const Sampling& sampling);
  std::vector<Result> run_round(std::vector<Experiment> experiments);
  Finalist entry_of(const Result& result) const { return {result.config, space_.index_of(result.size)}; }
  [[noreturn]] void throw_no_variant(size_t size);

  MeasurementQueue& queue_;
  StudyResults& study_results_;
  ProgressReporter& reporter_;
  FinalistChecks& checks_;
  const Space& space_;
  std::mt19937_64 random_;
  OutputHashes output_hashes_;
  std::string disturbance_;
  std::set<std::string> notes_;
  int repeats_left_ = 4;  ///< of disturbed rounds
};

}  // namespace autotune
