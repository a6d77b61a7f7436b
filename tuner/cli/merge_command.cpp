#include <fmt/core.h>

#include <iostream>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/merge.hpp"
#include "cli/publish.hpp"
#include "emit/header.hpp"
#include "tuning/record_merge.hpp"

namespace autotune {

std::string merge_folders(const fs::path& out, const std::vector<fs::path>& folders) {
  const GatheredTrials trials(folders);
  std::string lines;
  {
    std::optional<FileLock> no_other_publisher;
    if (fs::is_directory(out)) no_other_publisher.emplace(out);
    const RecordMerge merge = plan_record_merge(out, folders, trials);
    // Records that cannot share a header are refused first.
    if (!merge.all.empty()) generate_code(merge.all);
    apply_record_merge(out, merge);
    for (const std::string& warning : merge.warnings) print_warning(warning);
    for (const Record& record : merge.arrived)
      lines += fmt::format("{} on {}: took the record\n", record.space, record.gpu.name);
  }
  // Outside that lock, for which a run that holds its card may be waiting.
  trials.merge_into(out);
  return lines + (trials.cards() > 0
                      ? fmt::format("Merged the trials of {}\n", counted(trials.cards(), "card"))
                      : "");
}

std::string publish_merged(const fs::path& out) {
  if (read_records(out).empty()) return "No record yet, so no header\n";
  return publication_line(out, publish(out, nullptr));
}

int merge_command(const Arguments& arguments) {
  const fs::path out = arguments.out();
  std::vector<fs::path> folders;
  for (const fs::path folder : arguments.operands) {
    if (!fs::is_directory(folder / "records") && !fs::is_directory(folder / "trials")) {
      throw InputError({folder.string()},
                       "holds neither records/ nor trials/; name a folder that a run was given as --out");
    }
    if (!fs::exists(out) || !fs::equivalent(folder, out)) folders.push_back(folder);
  }
  std::string text = merge_folders(out, folders);
  text += publish_merged(out);
  if (!arguments.has("quiet")) std::cout << text;
  for (const Record& record : read_records(out)) {
    if (!record.is_provisional) continue;
    const fs::path space = (out / record.space_file).lexically_normal();
    print_warning(
        fmt::format("{} on {}: the record is provisional, as a shard's is. It only stands in until the "
                    "finals have run, since times from "
                    "different cards decide nothing. Run this on one such GPU:\n  autotune {} --out {}",
                    record.space, record.gpu.name, shell_quote(space.string()), shell_quote(out.string())));
  }
  return 0;
}

}  // namespace autotune
