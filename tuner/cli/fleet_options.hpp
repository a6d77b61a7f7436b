// What `fleet`, `merge` and `--device all` pass to the code in fleet/.
#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "fleet/messages.hpp"
#include "fleet/tune_commands.hpp"

namespace autotune {

/// The spaces and the search options, for runs that this one starts. Throws InputError for a bad option or
/// space, which each of those runs would otherwise report.
TuneCommands tune_commands_for(const Arguments& arguments);

/// Prints the messages. The result refers to `display`.
FleetMessages console_messages(ProgressDisplay& display);

}  // namespace autotune
