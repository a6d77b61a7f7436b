// A record keeps the build settings with which it was tuned, for commands that are given no compile commands.
#pragma once

#include <vector>

#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune {

/// Gives every instance of the space the record's build options and include folders.
void use_settings_of(const Record& record, SpaceFile& file);

/// For a space without compile commands. If it was last tuned with --compile-commands, it keeps the settings
/// in this GPU's record, or else in the newest. `records` are those of this space.
void inherit_recorded_settings(SpaceFile& file, const std::vector<Record>& records, const Device& device);

}  // namespace autotune
