#pragma once

#include "store/record.hpp"

namespace autotune {

/// Saves the record, if one is given, and rewrites the generated code from all the records. Nothing is
/// written unless all of it can be generated. Returns whether the code changed.
bool publish(const fs::path& out, const Record* record);

std::string publication_line(const fs::path& out, bool changed);

}  // namespace autotune
