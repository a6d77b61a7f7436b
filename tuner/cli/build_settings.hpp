#pragma once

#include <optional>
#include <vector>

#include "cli/arguments.hpp"
#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune {

/// The file that says how the user's build compiles this space: --compile-commands, or else the space's own
/// key.
std::optional<CompileCommands> compile_commands_for(const Space& space, const Arguments& arguments);

/// Gives each space the settings of the user's build. Without compile commands, one that was last tuned with
/// --compile-commands keeps the settings in its record: this GPU's if there is one, or else the newest.
void load_build_settings(std::vector<SpaceFile>& files, const Arguments& arguments, const Device& device);

}  // namespace autotune
