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

namespace {

constexpr const char* no_header_line = "No record yet, so no header\n";

struct Merged {
  std::string lines;
  std::vector<Record> records;  ///< all that the output folder now holds
};

Merged merge_and_emit(const fs::path& out, const std::vector<fs::path>& folders, bool emits) {
  const GatheredTrials trials(folders);
  Merged merged;
  std::string header_line = no_header_line;
  {
    std::optional<FileLock> no_other_publisher;
    if (fs::is_directory(out)) no_other_publisher.emplace(out);
    RecordMerge merge;
    GeneratedCode code;
    const auto plan = [&] {
      merge = plan_record_merge(out, folders, trials);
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
    apply_record_merge(out, merge);
    for (const std::string& warning : merge.warnings) print_warning(warning);
    for (const Record& record : merge.arrived)
      merged.lines += fmt::format("{} on {}: took the record\n", record.space, record.gpu.name);
    if (emits && !merge.all.empty()) header_line = publication_line(out, publish_code(out, code));
    merged.records = std::move(merge.all);
  }
  // Outside that lock, for which a run that holds its card may be waiting.
  trials.merge_into(out);
  if (trials.cards() > 0)
    merged.lines += fmt::format("Merged the trials of {}\n", counted(trials.cards(), "card"));
  if (emits) merged.lines += header_line;
  return merged;
}

}  // namespace

std::string merge_folders(const fs::path& out, const std::vector<fs::path>& folders) {
  return merge_and_emit(out, folders, false).lines;
}

std::string publish_merged(const fs::path& out) {
  if (read_records(out).empty()) return no_header_line;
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
  const Merged merged = merge_and_emit(out, folders, true);
  if (!arguments.has("quiet")) std::cout << merged.lines;
  for (const Record& record : merged.records) {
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
