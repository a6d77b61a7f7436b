// Every trial, in its card's file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "records/record.hpp"
#include "store/sqlite.hpp"
#include "store/trial_files.hpp"
#include "trial/trial.hpp"

namespace autotune {

inline constexpr int trials_format = 2;

/// A set of trials that are comparable and reusable, because everything that they depend on was the same.
struct Study {
  std::string space;
  std::string instance;
  std::string gpu;
  std::string key;      ///< a hash of all that they depend on
  std::string started;  ///< UTC; set by the store
  std::string card;     ///< likewise
};

/// The winner at one size of one finished run, for the report's history.
struct PastWinner {
  std::string finished;  ///< UTC
  std::string space;
  std::string instance;
  std::string gpu;
  Settings size;
  Settings parameters;
  double time_us = 0;
};

/// Creates the file and its tables if need be, and brings an older one up to the present format.
Database open_trials_for_writing(const fs::path& path);

/// Writes one study's trials. Once put() has returned, a trial survives even if this process is killed.
class TrialLog {
 public:
  /// Continues the latest study with this key, unless there is none, it is full, or `fresh` is set. Starting
  /// a study drops all but the last few of its space and instance.
  TrialLog(const fs::path& out, const std::string& card, const Study& study, bool fresh);

  void for_each_stored(const std::function<void(const Trial&)>& visit);
  /// Replaces any earlier trial of this variant and size.
  void put(const Trial& trial);

  /// How many variants had been tried when a run last finished. Any further ones come from an interrupted
  /// run.
  size_t variants_when_finished();
  void finish(size_t variants, const std::vector<Winner>& winners);

 private:
  Database database_;
  int64_t study_;
  Statement insert_;
  double seconds_before_ = 0;
  Stopwatch since_opened_;
};

/// The studies that have trials, on every card, oldest first within a card.
std::vector<Study> stored_studies(const fs::path& out);

using TrialVisitor = std::function<void(const Study&, const Trial&)>;

/// Visits every trial of a space on every card, oldest study first within a card.
void for_each_trial(const fs::path& out, const std::string& space, const TrialVisitor& visit);

/// Visits the trials of a stored study, and of those on its card that have its key, oldest study first.
void for_each_trial_like(const fs::path& out, const Study& study, const TrialVisitor& visit);

/// Visits the trials of an instance's last few studies on every card, newest first within a card.
void for_each_recent_trial(const fs::path& out, const std::string& space, const std::string& instance,
                           int64_t studies, const TrialVisitor& visit);

/// Visits the winners of all finished runs on every card, oldest first within a card.
void for_each_past_winner(const fs::path& out, const std::function<void(const PastWinner&)>& visit);

}  // namespace autotune
