#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/catalog.hpp"
#include "records/record.hpp"

namespace autotune {

/// The generated files, before they are written.
struct GeneratedCode {
  std::map<std::string, std::string> files;  ///< content by path from the output folder
  std::vector<std::string> warnings;
};

/// `tuned_params.h` and the files of `tuned/`: a pure function of the records, whatever their order.
GeneratedCode generate_code(const std::vector<Record>& records);
/// The same, for a caller that needs the records' catalog too.
GeneratedCode code_of_catalog(const codegen::Catalog& catalog);

/// Writes the files that differ, and removes generated files that are no longer wanted. Returns whether
/// anything changed.
bool write_code(const fs::path& out, const GeneratedCode& code);

}  // namespace autotune
