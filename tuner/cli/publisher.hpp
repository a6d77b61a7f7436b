// Connects the records to the code generator, which records/ cannot include.
#pragma once

#include "records/publish.hpp"

namespace autotune {

/// A Publisher that writes the header and launchers, and prints the generator's warnings.
Publisher publisher_for(const fs::path& out);

/// Throws InputError if a record cannot be read, or these spaces could not share a header with the recorded
/// ones. Commands call it before they spend time on the GPU.
void check_publishable(const fs::path& out, const std::vector<SpaceFile>& files);

/// As publication_line(), or a line that says that there is no header, if `changed` is empty.
std::string header_line(const fs::path& out, std::optional<bool> changed);

}  // namespace autotune
