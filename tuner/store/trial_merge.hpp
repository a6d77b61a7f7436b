// Gathers the trials of other output folders, card by card. Their files are only ever copied: opening one may
// make SQLite write beside it, and it may belong to another host.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/temporary_folder.hpp"
#include "store/trial_files.hpp"

namespace autotune {

/// Checked, private copies of some folders' trials.
class GatheredTrials {
 public:
  /// Throws InputError for a file that is damaged or newer.
  explicit GatheredTrials(const std::vector<fs::path>& folders);

  /// Whether the folder has trials of this space from this GPU, which is a gpu_identifier().
  bool has_measured(const fs::path& folder, const std::string& space, const std::string& gpu) const;
  size_t cards() const { return copies_.size(); }

  /// Adds them to `out`, each card's in one transaction. The outcome depends on neither the folders' order
  /// nor on how often it is done.
  void merge_into(const fs::path& out, const CardWait& while_waiting) const;

 private:
  bool inspect(const fs::path& folder, const fs::path& original, const fs::path& copy);

  TemporaryFolder scratch_;
  std::map<std::string, std::vector<fs::path>> copies_;  ///< by card
  std::set<std::tuple<fs::path, std::string, std::string>> measured_;
};

}  // namespace autotune
