#pragma once

#include <string>
#include <vector>

#include "records/record.hpp"

namespace autotune {

/// What differs between a record and the present, each as a phrase such as "reduce.cuh changed". An empty
/// toolkit, compiler or driver in `now` is not compared.
std::vector<std::string> changes_since(const Record& record, const std::string& definition,
                                       const Fingerprint& now);

/// The present hashes of the files that a record lists, with its own build options. It needs no compiler.
Fingerprint rehash_files(const Record& record, const fs::path& space_file);

}  // namespace autotune
