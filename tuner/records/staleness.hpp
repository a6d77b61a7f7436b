// Whether a record still describes its space and sources. `status`, `tune`, `merge` and the CMake build all
// decide that here.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune {

/// What differs between a record and the present, each as a phrase such as "reduce.cuh changed". An empty
/// toolkit, compiler or driver in `now` is not compared.
std::vector<std::string> changes_since(const Record& record, const std::string& definition,
                                       const Fingerprint& now);

/// The present hashes of the files that a record lists, with its own build options. It needs no compiler.
Fingerprint rehash_files(const Record& record, const fs::path& space_file);

/// Whether the space file exists, and every file that the record lists is as it was.
bool has_unchanged_files(const Record& record, const fs::path& space_file);

/// A record compared with the space and the files that it points to.
struct SourceComparison {
  std::vector<std::string> changes;  ///< as from changes_since(), or why the space cannot be read
  std::vector<fs::path> files;       ///< all that were compared, the space's own included
  SpaceFile space;                   ///< with the record's build settings; valid if there are no changes
};

/// Needs no compiler. Returns nothing if the space's file does not exist.
std::optional<SourceComparison> compare_with_sources(const fs::path& out, const Record& record);

/// Compiles the space, and returns the hashes of the files that were read. Nothing if it does not compile.
using FindIncludedFiles = std::function<std::optional<FileHashes>(const Space&)>;

/// Whether a record still matches its sources.
struct RecordStatus {
  bool has_same_sources = false;
  /// Why it should be retuned: its sources or build options have changed, it lacks this version's checks, or
  /// it is provisional. Empty if it is current.
  std::vector<std::string> reasons;
};

/// `file` has today's build settings. `find_included_files` is only called if an #include might now find
/// another file.
RecordStatus status_of(const Record& record, const SpaceFile& file,
                       const FindIncludedFiles& find_included_files);

/// Whether the record's space file has been deleted, moved, or given another `name:`. A file that exists but
/// cannot be read is not gone.
bool is_space_gone(const fs::path& out, const Record& record);

/// The newest record of each space that is gone, apart from the `present` spaces, which may just have moved.
std::vector<const Record*> orphaned_records(const fs::path& out, const std::vector<Record>& records,
                                            const std::vector<SpaceFile>& present);

}  // namespace autotune
