#include "cli/merge.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "base/signals.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/publish.hpp"
#include "records/record_merge.hpp"
#include "store/trial_files.hpp"
#include "store/trial_merge.hpp"

namespace autotune {
namespace {

constexpr const char* no_header_line = "No record yet, so no header\n";

}  // namespace

CardWait announced_wait() {
  return [announced = std::string()](const std::string& card) mutable {
    HeldSignals::pick_up();
    if (std::exchange(announced, card) != card)
      print_error(fmt::format("waiting for another run to finish with the card {}", card));
  };
}

Merged merge_folders(const fs::path& out, const std::vector<fs::path>& folders, Emitting emitting) {
  const bool emits = emitting == Emitting::now;
  const GatheredTrials trials(folders);
  Merged merged;
  std::string header_line = no_header_line;
  {
    std::optional<FileLock> no_other_publisher;
    if (fs::is_directory(out)) no_other_publisher.emplace(out);
    RecordMerge merge;
    GeneratedCode code;
    const auto plan = [&] {
      merge = plan_record_merge(out, folders, [&](const fs::path& folder, const Record& record) {
        return !trial_files(folder).empty() &&
               !trials.has_measured(folder, record.space, gpu_identifier(record.gpu.name));
      });
      // Records that cannot share a header are refused first.
      if (!merge.all.empty()) code = generate_code(merge.all);
    };
    plan();
    if (!no_other_publisher) {
      // Only now, so that a refusal leaves no folder behind. Another run may have been quicker.
      fs::create_directories(out);
      no_other_publisher.emplace(out);
      if (fs::exists(out / "records")) plan();
    }
    if (!merge.set_aside.empty()) trials_folder(out);
    apply_record_merge(out, merge);
    for (const std::string& warning : merge.warnings) print_warning(warning);
    for (const Record& record : merge.arrived)
      merged.lines += fmt::format("{} on {}: took the record\n", record.space,
                                  record.gpu.name + namesake_note(record.gpu, merge.all));
    if (emits && !merge.all.empty()) header_line = publication_line(out, publish_code(out, code));
    merged.records = std::move(merge.all);
  }
  // Outside that lock, for which a run that holds its card may be waiting.
  trials.merge_into(out, announced_wait());
  if (trials.cards() > 0)
    merged.lines += fmt::format("Merged the trials of {}\n", counted(trials.cards(), "card"));
  if (emits) merged.lines += header_line;
  return merged;
}

std::string publish_merged(const fs::path& out) {
  if (read_records(out).empty()) return no_header_line;
  return publication_line(out, publish(out, nullptr));
}

}  // namespace autotune
