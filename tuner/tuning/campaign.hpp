#pragma once

#include <set>
#include <string>
#include <vector>

#include "store/record.hpp"
#include "store/trials.hpp"
#include "tuning/board.hpp"
#include "tuning/explain.hpp"
#include "tuning/lab.hpp"
#include "tuning/observer.hpp"

namespace autotune {

/// The tuning of one space on one GPU: what its phases share.
class Campaign {
 public:
  /// Starts compiling, and takes up the stored trials that still hold.
  Campaign(Rig& rig, const Space& tuned, const std::string& definition, const fs::path& out, bool fresh,
           const Observer& observer);

  const Space& space;
  const Device device;
  const Config default_config;
  Lab lab;
  const Fingerprint fingerprint;
  const std::optional<double> valid_variants;  ///< unknown where counting would take long
  Board board;
  TrialLog log;
  Progress progress;
  /// Why this run's times cannot be trusted, if so.
  std::string disturbance;

  /// Puts a verdict on the board and in the store.
  void enter(const Config& config, size_t size, const Verdict& verdict);
  size_t index_of(const Size& tuned_size) const;

  /// Lab::poll, with a progress report. A failed set-up at a tuned size ends the run.
  std::vector<Result> poll();
  /// Submits the experiments, and waits for all that is outstanding.
  std::vector<Result> run(const std::vector<Experiment>& experiments);
  void pause(double seconds);
  /// Says each thing once.
  void warn(const std::string& message);

 private:
  Rig& rig_;
  const Observer& observer_;
  std::set<std::string> warnings_;
};

Verdict verdict_of(const Outcome& outcome);

}  // namespace autotune
