// A record is what one model of GPU learnt about one space: out/records/<gpu>/<space>.json.
// It holds all that the header is made from, and no date or machine path, so that it can live in git.
// One file for all GPUs was rejected: machines that retune at the same time would conflict.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "trial/device.hpp"
#include "trial/insight.hpp"
#include "trial/trial.hpp"

namespace autotune {

inline constexpr int record_format = 1;
/// Grows when the checks change, so that what passed or failed earlier ones is checked again.
inline constexpr int checks_revision = 1;

/// The fastest correct variant at one tuned size.
struct Winner {
  Settings size;
  Settings parameters;
  double time_us = 0;
  double error_us = 0;  ///< half the width of the 95% confidence interval
  double default_time_us = 0;
  std::string output_hash;  ///< empty if the output's bits differ from launch to launch
  double baseline_us = 0;   ///< the best time at this size, since a regression was last accepted
  Insight insight;
};

/// What the header hands out around one tuned size. The rows' boxes cover all sizes and do not overlap.
struct Row {
  Settings size;
  Settings parameters;
  Settings from;    ///< inclusive lower bounds; a size that is not named has none
  Settings below;   ///< exclusive upper bounds, likewise
  double loss = 0;  ///< against the winner of `size`: 0.01 is 1% slower
};

/// Where a variant was seen to go wrong as its sizes grew. It serves no size beyond these.
struct SizeLimits {
  Settings sizes;            ///< the largest value of each size that is named
  int64_t buffer_bytes = 0;  ///< the most in any one buffer; 0 for no limit
  int64_t unchecked_bytes =
      0;  ///< if set, it still serves larger buffers than this, but was not checked with them

  /// Whether the check stopped short of the wrap at which an earlier one saw the variant fail.
  bool leaves_open(const SizeLimits& earlier) const {
    return buffer_bytes == 0 && unchecked_bytes > 0 && unchecked_bytes < earlier.buffer_bytes / 8 * 9;
  }
  bool operator==(const SizeLimits&) const = default;
};

/// The machine code that was measured for a row or for the default, and what it needs.
struct ShippedCode {
  Settings parameters;
  std::vector<Resources> kernels;  ///< for each step
  /// The oldest architecture for which a build may compile it, such as 80. It gave right results as compiled
  /// for that one. 0 if it was only checked as compiled for the GPU's own.
  int oldest_architecture = 0;
  Settings alignments{};  ///< in bytes, of the pointers that need more than the space promises
  SizeLimits limits{};
};

struct InstanceRecord {
  std::string instance;  ///< empty in a space without `instances`
  Settings default_parameters;
  Settings best;         ///< the best across the tuned sizes, and valid at all of them
  double best_loss = 0;  ///< at its worst size
  std::vector<Winner> winners;
  std::vector<Row> rows;
  /// What other GPUs' records, made from earlier sources, hand out and fails with these.
  std::vector<Settings> failing{};
  std::vector<ShippedCode> code{};
  bool fills_scratch = false;    ///< `launch` must, since one row leaves it in a state that breaks another
  int checks = 0;                ///< the checks_revision that the rows have passed
  bool lacks_sanitizer = false;  ///< compute-sanitizer could not do its part, so the next run tries again
};

/// What the measurements depended on, besides the GPU and the space's definition.
struct Fingerprint {
  /// Of the source, its includes and the data, by path from the space. A library outside the project has its
  /// absolute path.
  FileHashes files;
  std::string toolkit;  ///< the version of `compiler`
  std::string driver;
  std::string compiler{};  ///< whose code the winners were checked and timed with; if empty, NVRTC's
  std::vector<std::string> build_options{};  ///< BuildSettings::recorded_options

  std::string_view compiler_name() const { return compiler.empty() ? name_of(Compiler::nvrtc) : compiler; }
  bool operator==(const Fingerprint&) const = default;
};

struct Record {
  std::string space;
  Device gpu;
  /// Grows when the space or its files change or move. Among a space's records, the highest has today's.
  int revision = 1;
  std::string space_file;  ///< from the output folder
  std::string definition;  ///< SpaceFile::definition
  Fingerprint fingerprint;
  std::vector<std::string> system_includes;  ///< that a kernel which takes macros reads before them, in order
  std::vector<std::string> build_folders{};  ///< BuildSettings::recorded_folders
  std::vector<InstanceRecord> instances;
  /// From a shard or a disturbed run: right, but only standing in until a whole and quiet run replaces it.
  bool is_provisional = false;

  /// Null if there is none.
  const InstanceRecord* find_instance(const std::string& instance) const;
  /// Whether the definition is the same, and no file that both list differs. One may list more than the
  /// other, from variants that only it has tried.
  bool has_same_sources(const Record& other) const;
  /// The least revision that a later record of this space may have.
  int next_revision(const Record& later) const { return revision + (has_same_sources(later) ? 0 : 1); }
};

/// The files of `before` that `after` has in another version. Folders do not count, since a file outside the
/// checkout may have another path in each.
std::vector<std::string> edited_files(const FileHashes& before, const FileHashes& after);

/// Those of `files` that `others` has in no folder with the same name and content.
FileHashes files_without_twin(const FileHashes& files, const FileHashes& others);

/// Every record under `out`, or only the files named after one space, ordered by space and GPU. Throws
/// InputError for one that is damaged or newer.
std::vector<Record> read_records(const fs::path& out, const std::optional<std::string>& space = {});

/// Whether the two are the same hardware, and so share a record.
bool same_model(const Device& a, const Device& b);

/// To follow a GPU's name: " (114 SMs, sm_90)" if another model among the records shares it, or else nothing.
std::string namesake_note(const Device& gpu, const std::vector<Record>& records);

/// Null if there is none.
const Record* find_record(const std::vector<Record>& records, const std::string& space, const Device& gpu);

std::map<std::string, std::vector<const Record*>> group_by_space(const std::vector<Record>& records);

/// A record of the same space and model of GPU as an earlier one, or null if there is none.
const Record* find_duplicate(const std::vector<Record>& records);

/// Among some of one space's records, the one that says what the space is today.
const Record& newest_of(const std::vector<const Record*>& records);
const Record& newest_of(const std::vector<Record>& records);

/// The absolute path at which a record in the output folder `out` expects its space.
fs::path space_path(const fs::path& out, const Record& record);

/// Writes the record over that of the same space and model of GPU. Returns whether the file changed.
bool write_record(const fs::path& out, const Record& record);

/// Whether write_record() would change nothing.
bool is_written(const fs::path& out, const Record& record);

}  // namespace autotune
