#pragma once

#include <map>
#include <string>
#include <vector>

#include "space/space.hpp"
#include "store/record.hpp"

namespace autotune {

struct GeneratedCode {
  std::map<std::string, std::string> files;  ///< content by path from the output folder
  std::vector<std::string> warnings;
};

/// `tuned_params.h` and the files of `tuned/`: a pure function of the records, whatever their order.
GeneratedCode generate_code(const std::vector<Record>& records);

/// Writes the files that differ, and removes generated files that are no longer wanted. Returns whether
/// anything changed.
bool write_code(const fs::path& out, const GeneratedCode& code);

/// Throws InputError if no header could mean what this space says: its names collide as macros, say.
void check_emittable(const SpaceFile& space);
/// Likewise for spaces that are to share a header.
void check_emittable(const std::vector<SpaceFile>& spaces);

}  // namespace autotune
