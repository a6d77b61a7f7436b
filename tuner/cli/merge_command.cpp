#include <fmt/core.h>

#include <iostream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/merge.hpp"

namespace autotune {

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
  const Merged merged = merge_folders(out, folders, Emitting::now);
  if (!arguments.has("quiet")) std::cout << merged.lines;
  for (const Record& record : merged.records) {
    if (!record.is_provisional) continue;
    const fs::path space = (out / record.space_file).lexically_normal();
    print_warning(
        fmt::format("{} on {}: the record is provisional, as a shard's is. It only stands in until the "
                    "finals have run, since times from "
                    "different cards decide nothing. Run this on one such GPU:\n  autotune {} --out {}",
                    record.space, record.gpu.name + namesake_note(record.gpu, merged.records),
                    shell_quote(space.string()), shell_quote(out.string())));
  }
  return 0;
}

}  // namespace autotune
