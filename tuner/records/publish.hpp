// Changes to an output folder's records. Each locks the folder, and regenerates the header from all the
// records. Nothing is written unless the header can be generated.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "records/record.hpp"
#include "records/record_merge.hpp"
#include "space/space.hpp"

namespace autotune {

/// Writes code that has already been generated. Returns whether any file changed.
using CodeWriter = std::function<bool()>;
/// Generates the code for these records in memory. Throws InputError if they cannot share a header.
using CodeGenerator = std::function<CodeWriter(const std::vector<Record>&)>;

/// Whether a folder only holds a copy of the record, as a git checkout does, and did not measure it.
using IsCopy = std::function<bool(const fs::path& folder, const Record& record)>;

enum class UpdateHeader : bool { later, now };

/// A merge of records that has been written to the output folder.
struct PublishedMerge : RecordMerge {
  std::optional<bool> header_changed{};  ///< nothing if no header was written
};

/// Writes records to an output folder, and keeps the generated code there in step with them.
class Publisher {
 public:
  Publisher(fs::path out, CodeGenerator generate) : out_(std::move(out)), generate_(std::move(generate)) {}

  const fs::path& out() const { return out_; }

  /// Saves the record, and returns whether the header changed. After the first call, an unchanged record does
  /// not regenerate the header; otherwise a run over N spaces would cost N squared.
  bool publish(const Record& record);

  /// Rewrites the header from the saved records, and returns whether it changed.
  bool update_header() const { return save(nullptr); }

  /// Takes in the records of other output folders, as merge_records() decides.
  PublishedMerge merge(const std::vector<fs::path>& folders, const IsCopy& is_copy,
                       UpdateHeader update) const;

 private:
  bool save(const Record* record) const;

  fs::path out_;
  CodeGenerator generate_;
  bool is_header_current_ = false;
};

/// What a run knows of the record that it has made, and of the one that this would replace.
struct Replacement {
  bool is_provisional = false;  ///< the new record comes from a shard or a disturbed run
  bool is_disturbed = false;
  bool has_earlier = false;
  bool is_earlier_current = false;
};

/// A disturbed run never replaces a record, and a shard replaces only one that is stale or provisional.
bool may_publish(const Replacement& replacement);

/// The spaces that the header will hold once `files` have been tuned: the other recorded ones, and these.
/// Throws InputError if a record cannot be read, or if one of `files` has the name of another recorded space.
std::vector<SpaceFile> spaces_after_tuning(const fs::path& out, std::vector<SpaceFile> files);

/// A record of the output folder `from`, with its path to the space adjusted for the folder `to`.
Record moved_record(Record record, const fs::path& from, const fs::path& to);

/// "Wrote out/tuned_params.h" or "No change to out/tuned_params.h", with a line end.
std::string publication_line(const fs::path& out, bool changed);

}  // namespace autotune
