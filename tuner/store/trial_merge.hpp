// Gathers the trials of other output folders, card by card. Their files are only ever copied: opening one,
// even to read, makes SQLite write beside it, and it may belong to another host.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/temporary_folder.hpp"

namespace autotune {

/// The files of trials in an output folder, by card.
std::map<std::string, fs::path> trial_files(const fs::path& out);

/// Copies a file of trials, with the write-ahead log that holds the latest of a killed run's. Not atomic.
void copy_trial_file(const fs::path& from, const fs::path& to);

/// Checked, private copies of some folders' trials.
class GatheredTrials {
 public:
  /// Throws InputError for a file that is damaged or newer.
  explicit GatheredTrials(const std::vector<fs::path>& folders);

  /// Whether the folder has trials of this space from this GPU, which is a gpu_identifier().
  bool has_measured(const fs::path& folder, const std::string& space, const std::string& gpu) const;
  size_t cards() const { return copies_.size(); }

  /// Adds them to `out`, each card's in one transaction. The outcome depends on neither the folders' order
  /// nor on how often it is done. `while_waiting` is as for FileLock.
  void merge_into(const fs::path& out, const std::function<void()>& while_waiting = {}) const;

 private:
  bool inspect(const fs::path& folder, const fs::path& original, const fs::path& copy);

  TemporaryFolder scratch_;
  std::map<std::string, std::vector<fs::path>> copies_;  ///< by card
  std::set<std::tuple<fs::path, std::string, std::string>> measured_;
};

}  // namespace autotune
