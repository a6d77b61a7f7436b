#include <fmt/core.h>

#include <iostream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/fleet_options.hpp"
#include "cli/publisher.hpp"
#include "fleet/merge_folders.hpp"

namespace autotune {
namespace {

std::string merge_summary(const fs::path& out, const MergedFolders& merged) {
  std::string lines;
  for (const Record& record : merged.records.arrived)
    lines += fmt::format("{} on {}: took the record\n", record.space,
                         record.gpu.name + namesake_note(record.gpu, merged.records.all));
  if (merged.cards > 0) lines += fmt::format("Merged the trials of {}\n", counted(merged.cards, "card"));
  return lines + header_line(out, merged.records.header_changed);
}

}  // namespace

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
  ProgressDisplay display(arguments.has("quiet"));
  const MergedFolders merged =
      merge_folders(publisher_for(out), folders, UpdateHeader::now, console_messages(display));
  if (!arguments.has("quiet")) std::cout << merge_summary(out, merged);
  for (const Record& record : merged.records.all) {
    if (!record.is_provisional) continue;
    const fs::path space = (out / record.space_file).lexically_normal();
    print_warning(fmt::format(
        "{} on {}: the record is provisional, as a shard's is. Times from different cards cannot be "
        "compared, so the finals must still be run on one such GPU:\n  autotune {} --out {}",
        record.space, record.gpu.name + namesake_note(record.gpu, merged.records.all),
        shell_quote(space.string()), shell_quote(out.string())));
  }
  return 0;
}

}  // namespace autotune
