#pragma once

#include "space/space.hpp"
#include "store/record.hpp"

namespace autotune {

/// Throws InputError, before any work is done, if a record cannot be read or these spaces could not share a
/// header with the recorded ones.
void check_publishable(const fs::path& out, std::vector<SpaceFile> files);

/// Saves the record, if one is given, and rewrites the generated code from all the records. Nothing is
/// written unless all of it can be generated. Returns whether the code changed.
bool publish(const fs::path& out, const Record* record);

std::string publication_line(const fs::path& out, bool changed);

}  // namespace autotune
