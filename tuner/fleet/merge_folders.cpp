#include "fleet/merge_folders.hpp"

#include <utility>

#include "base/signals.hpp"
#include "store/trial_merge.hpp"

namespace autotune {

CardWait announced_wait(const FleetMessages& messages) {
  return [&messages, announced = std::string()](const std::string& card) mutable {
    HeldSignals::throw_if_signalled();
    if (std::exchange(announced, card) != card)
      messages.error("waiting for another run to finish with the card " + card);
  };
}

MergedFolders merge_folders(const Publisher& publisher, const std::vector<fs::path>& folders,
                            UpdateHeader update, const FleetMessages& messages) {
  const GatheredTrials trials(folders);
  const auto is_copy = [&](const fs::path& folder, const Record& record) {
    return !trial_files(folder).empty() &&
           !trials.has_measured(folder, record.space, gpu_identifier(record.gpu.name));
  };
  const PublishedMerge records = publisher.merge(folders, is_copy, update);
  if (!records.rejected.empty()) trials_folder(publisher.out());  // makes git ignore the list of them
  for (const std::string& warning : records.warnings) messages.warning(warning);
  // The folder's lock has been released by now: a run that holds a card's lock may be waiting for it.
  trials.merge_into(publisher.out(), announced_wait(messages));
  return {records, trials.cards()};
}

}  // namespace autotune
