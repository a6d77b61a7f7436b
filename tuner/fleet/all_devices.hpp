// `--device all`: tunes on every card of this machine, with one child run for each.
#pragma once

#include "base/files.hpp"
#include "fleet/messages.hpp"
#include "fleet/tune_commands.hpp"

namespace autotune {

/// Divides the `jobs` compiler processes among the cards. Returns the exit status.
int tune_on_all_devices(const TuneCommands& commands, const fs::path& out, size_t jobs,
                        const FleetMessages& messages);

}  // namespace autotune
